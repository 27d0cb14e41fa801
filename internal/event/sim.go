package event

var simKinds = []kindInfo{}

var simReasons = []reasonInfo{}
