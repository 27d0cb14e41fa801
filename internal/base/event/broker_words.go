package event

func sayClientAccepted(s *sentence) { s.say("accepts a connection from {peer}") }

func sayClientClosed(s *sentence) {
	s.say("the connection from {peer} ends{:reason}")
	if s.Text != "" {
		s.say(" ({text})")
	}
}

func sayRequestRead(s *sentence) {
	s.say("reads {peer}'s {request} ({bytes})")
	if s.Wait > 0 {
		s.say(", which waited {wait} in the socket{:reason}")
	}
}

func sayRequestHandled(s *sentence) {
	s.say("takes {wait} over {peer}'s {request}{:reason}")
}

func sayRequestHandledLate(s *sentence) {
	s.say("handles {peer}'s {request} although the client has given up its connection")
}

func sayResponseSent(s *sentence) {
	s.say("answers {peer}'s {request} after {wait}")
	if s.Code != 0 {
		s.say(" with {code}")
	}
}

func sayResponseDropped(s *sentence) {
	s.say("has handled {peer}'s {request}, but the connection is reset in place of the reply")
}

func sayErrorInjected(s *sentence) {
	s.say("answers {peer}'s {request} with an injected {code} and does not apply it")
}

func sayClientThrottled(s *sentence) {
	s.say("ignores {peer} for {wait}{:reason}")
}

func sayLogAppended(s *sentence) {
	s.say("appends {#record} to {topic-partition} at {offsets}")
}

func sayFirstBatchSkipped(s *sentence) {
	s.say("accepts sequence {sequence} as the first from {peer} on {topic-partition}: it knows nothing of that producer, so any sequence will do")
}

func sayDuplicateRecognised(s *sentence) {
	s.say("recognises sequence {sequence} on {topic-partition} as a retry of {offsets} and writes nothing")
}

func sayAppendRefused(s *sentence) {
	if s.Topic == "" {
		s.say("refuses a batch with {code}: it knows no topic with that id")
		return
	}
	s.say("refuses a batch for {topic-partition} with {code}{:reason}")
	switch {
	case s.Reason == SequenceGap:
		s.say(" ({sequence}, not {expected sequence})")
	case s.Reason == WrongBroker && s.Node > 0:
		s.say("; {node} does")
	}
}

func sayProduceWaiting(s *sentence) {
	if len(s.Replicas) == 0 {
		s.say("holds {peer}'s {request} until the high watermark of {topic-partition} reaches {offset}")
	} else {
		s.say("holds {peer}'s {request} until {topic-partition} is copied up to offset {offset before} by {replicas}")
	}
}

func sayProduceAcked(s *sentence) {
	s.say("acknowledges {offsets} of {topic-partition}{:reason}")
}

func sayProduceFailed(s *sentence) {
	s.say("answers {code} for {offsets} of {topic-partition}, without undoing the append{:reason}")
}

func sayReplicaFetched(s *sentence) {
	s.say("copies {#offset} of {topic-partition} from {node}; its log ends at {offset}")
}

func sayReplicaFetchDelayed(s *sentence) {
	// New records may end the earlier fetch sooner.
	switch upTo := s.Reason == EarlierFetchWaiting; {
	case upTo && s.Topic != "":
		s.say("waits up to {wait} to fetch {topic-partition} from {node}{:reason}")
	case upTo:
		s.say("waits up to {wait} to fetch from {node}{:reason}")
	case s.Topic != "":
		s.say("waits {wait} to fetch {topic-partition} from {node}{:reason}")
	default:
		s.say("waits {wait} to fetch from {node}{:reason}")
	}
}

func sayHighWatermarkMoved(s *sentence) {
	s.say("the high watermark of {topic-partition} reaches {offset}")
}

func sayLogTruncated(s *sentence) {
	s.say("drops {offsets} of {topic-partition}, written in leader epoch {leader epoch}{:reason}")
}

func sayISRProposed(s *sentence) {
	s.say("asks the controller to make the ISR of {topic-partition} [{replicas}], because of {node}{:reason}")
}

func sayLeadershipTaken(s *sentence) {
	s.say("learns that it leads {topic-partition} in epoch {leader epoch}, from offset {offset}")
}

func sayLeadershipGivenUp(s *sentence) {
	if s.Node < 0 {
		s.say("learns that it no longer leads {topic-partition}")
	} else {
		s.say("learns that {node} now leads {topic-partition}")
	}
}

func sayBrokerStateChanged(s *sentence) {
	switch s.Text {
	case "starting":
		s.say("starts, and refuses clients until the controller has taken it back")
	case "running":
		s.say("is running and accepts clients")
	case "stopping":
		s.say("begins a controlled shutdown")
	case "paused":
		s.say("has paused")
	case "stopped":
		s.say("has stopped")
	default:
		s.say("has crashed")
	}
}

func sayHeartbeatReceived(s *sentence) { s.say("hears a heartbeat from {node}") }

func sayRegistrationRefused(s *sentence) {
	s.say("turns the restarted {node} away: its old session lasts another {wait}")
}

func sayBrokerFenced(s *sentence) {
	if s.Reason == ControlledShutdown {
		s.say("lets {node} shut down, now that it leads nothing")
	} else {
		s.say("fences {node}{:reason}")
	}
}

func sayBrokerUnfenced(s *sentence) {
	s.say("takes {node} back into the cluster")
}

func sayLeaderElected(s *sentence) {
	s.say("makes {node} the leader of {topic-partition} (epoch {leader epoch}){:reason}")
}

func sayPartitionOffline(s *sentence) {
	if len(s.Replicas) > 1 {
		s.say("{topic-partition} has no leader until one of [{replicas}] is back{:reason}")
	} else {
		s.say("{topic-partition} has no leader until {replicas} is back{:reason}")
	}
}

func sayELRChanged(s *sentence) {
	if len(s.Replicas) == 0 {
		s.say("keeps no eligible leader replica for {topic-partition}{:reason}")
	} else {
		s.say("keeps [{replicas}] eligible to lead {topic-partition} from outside the ISR{:reason}")
	}
}

func sayControllerMissing(s *sentence) {
	s.say("is missing, so no leader or ISR can change{:reason}")
}

func sayControllerActive(s *sentence) {
	if s.Node > 0 {
		s.say("is active again, on {node}")
	} else {
		s.say("is active again")
	}
}

func sayISRShrank(s *sentence) {
	s.say("drops {node} from the ISR of {topic-partition}, leaving [{replicas}]")
	if len(s.Replicas) < int(s.MinISR) {
		s.say(", below min.insync.replicas")
	}
	s.say("{:reason}")
}

func sayISRExpanded(s *sentence) {
	s.say("adds {node} to the ISR of {topic-partition}, now [{replicas}]{:reason}")
}

func sayTopicCreated(s *sentence) {
	s.say("creates topic {topic} with {#partition}{:reason}")
}

func sayTopicDeleted(s *sentence) { s.say("deletes topic {topic} with all its records") }

func sayTopicAltered(s *sentence) { s.say("sets {text} on topic {topic}") }

func sayTopicGrown(s *sentence) {
	s.say("grows topic {topic} to {#partition}")
}

func sayReassignmentStarted(s *sentence) {
	s.say("begins to move {topic-partition} to [{replicas}]")
}

func sayReassignmentCompleted(s *sentence) {
	s.say("has moved {topic-partition} to [{replicas}]")
}

func sayProducerIDIssued(s *sentence) {
	s.say("gives {peer} producer id {producer id}, epoch {producer epoch}")
}

func sayCoordinatorLoaded(s *sentence) {
	s.say("becomes the coordinator of {#transactional id}, read back from {topic-partition}")
}

func sayCoordinatorLogged(s *sentence) {
	s.say("as coordinator, has logged {text} (epoch {producer epoch})")
}

func sayCoordinatorAborting(s *sentence) {
	s.say("as coordinator, aborts the transaction of {text} and fences its producer{:reason}")
}

func sayTransactionRefused(s *sentence) {
	s.say("answers {peer}'s {request} about {text} with {code}")
}

func sayWriteVerified(s *sentence) {
	if s.Code != 0 {
		s.say("cannot confirm that {topic-partition} is in {peer}'s transaction: {code}")
	} else {
		s.say("hears from the coordinator, {node}, that {topic-partition} is in {peer}'s transaction")
	}
}

func sayPartitionAddedByWrite(s *sentence) {
	if s.Code != 0 {
		s.say("cannot have {topic-partition} added to {peer}'s transaction: {code}")
	} else {
		s.say("has had the coordinator, {node}, add {topic-partition} to {peer}'s transaction, which took {wait}")
	}
}

func sayTransactionalIDExpired(s *sentence) {
	s.say("as coordinator, has forgotten {text}: it was idle for {wait}, longer than transactional.id.expiration.ms")
}

func sayMarkerAppended(s *sentence) {
	s.say("appends the {text} marker of producer {producer id} to {topic-partition} at offset {offset}")
}

func sayMarkerDropped(s *sentence) {
	s.say("as coordinator, sends no marker of {text} to {topic-partition}, which has no leader: the transaction hangs there")
}
