package broker

import (
	"encoding/binary"
	"math/bits"
)

// LeadingNumber reads the decimal number with which a value begins, or gives -1.
func LeadingNumber(_, value []byte) int64 {
	const maxDigits = 18
	var n int64
	digits := 0
	if len(value) >= 8 {
		if n, digits = leadingDigits(binary.LittleEndian.Uint64(value)); digits > 0 && digits < 8 {
			return n
		}
	}
	for _, c := range value[digits:] {
		if c -= '0'; c > 9 {
			break
		}
		n = n*10 + int64(c)
		digits++
	}
	if digits == 0 || digits > maxDigits {
		return -1
	}
	return n
}

// leadingDigits reads the digits at the start of eight bytes all at once.
func leadingDigits(word uint64) (n int64, digits int) {
	word ^= 0x3030303030303030
	others := (word + 0x7676767676767676 | word) & 0x8080808080808080 // the bytes above 9
	width := uint(bits.TrailingZeros64(others)) &^ 7
	word <<= 64 - width
	word = (word * (10<<8 + 1) >> 8) & 0x00ff00ff00ff00ff
	word = (word * (100<<16 + 1) >> 16) & 0x0000ffff0000ffff
	return int64(word * (10000<<32 + 1) >> 32), int(width / 8)
}
