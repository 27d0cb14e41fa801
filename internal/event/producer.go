package event

var producerKinds = []kindInfo{}

var producerReasons = []reasonInfo{}
