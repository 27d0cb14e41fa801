package producer

import (
	"encoding/binary"
	"math"
)

// Murmur2 is the hash of a key in Kafka: Austin Appleby's 32-bit MurmurHash2 with Kafka's seed.
func Murmur2(key []byte) int32 {
	const seed, m = 0x9747b28c, 0x5bd1e995
	h, at := seed^uint32(len(key)), 0
	for ; at+4 <= len(key); at += 4 {
		k := binary.LittleEndian.Uint32(key[at:at+4]) * m
		h = h*m ^ (k^k>>24)*m
	}
	if rest := uint32(len(key) - at); at > 0 { // without a branch, since the lengths of keys cannot be foreseen
		last := uint64(binary.LittleEndian.Uint32(key[len(key)-4:]))
		if mixed := (h ^ uint32(last>>(32-8*rest))) * m; rest > 0 {
			h = mixed
		}
	} else if rest > 0 {
		var last [4]byte
		copy(last[:], key)
		h = (h ^ binary.LittleEndian.Uint32(last[:])) * m
	}
	h = (h ^ h>>13) * m
	return int32(h ^ h>>15)
}

// PartitionForKey returns the partition to which every Java client version sends a key.
func PartitionForKey(key []byte, partitions int32) int32 {
	return int32(uint32(Murmur2(key)&math.MaxInt32) % uint32(partitions))
}
