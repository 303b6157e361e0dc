// Package concat concatenates strings in amortized linear time.
package concat

import "yisp/value"

// Joiner concatenates strings. It reserves padding around a long result, so that a fold that adds to either end of a
// string copies only what it adds.
//
// A Joiner is not safe for concurrent use, but its strings can be shared: it writes only to bytes that no string covers
// yet, and no other Joiner has access to its buffers.
type Joiner struct {
	recent [8]paddedString
	next   int // the index in recent for the next new buffer
}

// paddedString is a buffer in which bytes [from, to) are a string that has been returned to a caller.
type paddedString struct {
	buffer   []byte
	from, to int
}

func (p *paddedString) text() string { return value.UnsafeString(p.buffer[p.from:p.to]) }

// extend writes text on both sides of the string, and reports false if the padding is too small.
func (p *paddedString) extend(before, after []string) bool {
	from, to := p.from-totalLength(before), p.to+totalLength(after)
	if from < 0 || to > len(p.buffer) {
		return false
	}
	appendAll(p.buffer[from:from], before)
	appendAll(p.buffer[p.to:p.to], after)
	p.from, p.to = from, to
	return true
}

// Join returns the parts as one string, and how many bytes it had to copy.
func (j *Joiner) Join(parts []string) (joined string, copied int) {
	const minPaddedLength = 1024
	total, longest := 0, 0
	for i, part := range parts {
		total += len(part)
		if len(part) > len(parts[longest]) {
			longest = i
		}
	}
	if total < minPaddedLength || len(parts[longest]) < total/2 {
		return value.UnsafeString(appendAll(make([]byte, 0, total), parts)), total
	}
	padding := 0
	if i := j.findBuffer(parts[longest]); i >= 0 {
		if j.recent[i].extend(parts[:longest], parts[longest+1:]) {
			return j.recent[i].text(), total - len(parts[longest])
		}
		// This string has been extended before, so a fold is probably building it. Pad both sides, so that the next
		// iteration need not copy it.
		padding = total / 2
		j.next = i
	}
	padded := paddedString{buffer: make([]byte, padding+total+padding), from: padding, to: padding + total}
	appendAll(padded.buffer[padding:padding], parts)
	j.recent[j.next] = padded
	j.next = (j.next + 1) % len(j.recent)
	return padded.text(), total
}

// findBuffer returns the index in recent of the buffer that backs s, or -1.
func (j *Joiner) findBuffer(s string) int {
	for i := range j.recent {
		if value.NewString(s).Same(value.NewString(j.recent[i].text())) {
			return i
		}
	}
	return -1
}

func totalLength(parts []string) int {
	total := 0
	for _, part := range parts {
		total += len(part)
	}
	return total
}

func appendAll(b []byte, parts []string) []byte {
	for _, part := range parts {
		b = append(b, part...)
	}
	return b
}
