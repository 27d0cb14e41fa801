package broker

import (
	"encoding/binary"
	"math/bits"
)

// LeadingNumber reads the decimal number with which a value begins, or gives -1.
func LeadingNumber(_, value []byte) int64 {
	const maxDigits = 18
	n, digits := firstDigits(value)
	for ; digits < len(value) && value[digits]-'0' <= 9; digits++ {
		n = n*10 + int64(value[digits]-'0')
	}
	if digits == 0 || digits > maxDigits {
		return -1
	}
	return n
}

// firstDigits reads up to eight digits at once, each in its own byte of a word.
func firstDigits(value []byte) (n int64, digits int) {
	const ones = 0x0101010101010101
	if len(value) < 8 {
		return 0, 0
	}
	word := binary.LittleEndian.Uint64(value) ^ '0'*ones
	end := bits.TrailingZeros64((word|(word+6*ones))&(0xf0*ones)) &^ 7 // the first byte above 9
	if end == 0 {
		return 0, 0
	}
	// Each product joins neighbours: digits to pairs, pairs to fours, and those to the number.
	word = word << (-end & 63) * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return int64(word * (10000<<32 + 1) >> 32), end >> 3
}
