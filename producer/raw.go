package producer

type Channel struct{}
type ratioKey struct{}
type compressionRatio struct{}
