package event

var brokerKinds = []kindInfo{}

var brokerReasons = []reasonInfo{}
