package text

// PlainPrefix is the number of bytes at the start of s that stand for themselves on a terminal and
// in a quoted string: printable ASCII, except the quotation mark and the backslash.
func PlainPrefix[T string | []byte](s T) int {
	const ones = 0x0101010101010101
	n := 0
	for ; n+8 <= len(s); n += 8 { // each term sets the top bit of a byte that is too low, too high or one of the two
		b := s[n : n+8]
		w := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 | uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		if (w|(w-' '*ones)|(w+ones)|((w^'"'*ones)-ones)|((w^'\\'*ones)-ones))&(0x80*ones) != 0 {
			break
		}
	}
	for n < len(s) && s[n] >= ' ' && s[n] <= '~' && s[n] != '"' && s[n] != '\\' {
		n++
	}
	return n
}
