package producer

import (
	"encoding/binary"
	"math"
)

// Murmur2 is the hash of a key in Kafka: Austin Appleby's 32-bit MurmurHash2 with Kafka's seed.
func Murmur2(key []byte) int32 {
	const seed, m = 0x9747b28c, 0x5bd1e995
	h := seed ^ uint32(len(key))
	for ; len(key) >= 4; key = key[4:] {
		k := binary.LittleEndian.Uint32(key) * m
		h = h*m ^ (k^k>>24)*m
	}
	if len(key) > 0 {
		for i, b := range key {
			h ^= uint32(b) << (8 * uint(i) & 31)
		}
		h *= m
	}
	h = (h ^ h>>13) * m
	return int32(h ^ h>>15)
}

// PartitionForKey returns the partition to which every Java client version sends a key.
func PartitionForKey(key []byte, partitions int32) int32 {
	return int32(uint32(Murmur2(key)&math.MaxInt32) % uint32(partitions))
}
