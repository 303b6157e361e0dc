package rules

// This file contains the rules for string formats.

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"yisp/value"
)

// stringFormat returns a rule that requires a string that satisfies isValid. noun and hint appear in the diagnostic.
func stringFormat(noun, hint string, isValid func(string) bool) rule {
	return func(n node) { n.validateFormat(noun, hint, isValid) }
}

func (n node) validateFormat(noun, hint string, isValid func(string) bool) {
	if !n.Is(value.Strings|value.Nulls) || isValid(n.Str()) {
		return
	}
	err := n.reportViolation("has %s, which is not %s", n.redactedPreview(), noun)
	if hint != "" {
		err.Hint("%s", hint)
	}
}

// charClass is a set of bytes. Each class includes the previous one.
type charClass uint8

const (
	digit charClass = iota
	lowerOrDigit
	alphanumeric
)

func (c charClass) contains(b byte) bool {
	switch {
	case 'a' <= b && b <= 'z':
		return c >= lowerOrDigit
	case 'A' <= b && b <= 'Z':
		return c == alphanumeric
	default:
		return '0' <= b && b <= '9'
	}
}

// consistsOf reports whether text is not empty and contains only bytes in allowed or in punctuation.
func consistsOf(text string, allowed charClass, punctuation string) bool {
	for i := range len(text) {
		if !allowed.contains(text[i]) && strings.IndexByte(punctuation, text[i]) < 0 {
			return false
		}
	}
	return text != ""
}

// isTokenWithInnerPunctuation is like consistsOf, but text must not start or end with punctuation.
func isTokenWithInnerPunctuation(text string, allowed charClass, punctuation string) bool {
	return consistsOf(text, allowed, punctuation) && allowed.contains(text[0]) && allowed.contains(text[len(text)-1])
}

// The maximum lengths of a DNS label and of a DNS name.
const (
	maxLabelLength = 63
	maxNameLength  = 253
)

func isDNSLabel(text string) bool {
	return len(text) <= maxLabelLength && isTokenWithInnerPunctuation(text, lowerOrDigit, "-")
}

// isDNSName does not limit the length of each label, and neither does the server.
func isDNSName(text string) bool {
	for part := range strings.SplitSeq(text, ".") {
		if !isTokenWithInnerPunctuation(part, lowerOrDigit, "-") {
			return false
		}
	}
	return len(text) <= maxNameLength
}

func isLabelValue(text string) bool {
	return text == "" || len(text) <= maxLabelLength && isTokenWithInnerPunctuation(text, alphanumeric, "-_.")
}

func isQualifiedName(text string) bool {
	prefix, name, hasPrefix := strings.Cut(text, "/")
	if !hasPrefix {
		name = text
	}
	return name != "" && isLabelValue(name) && (!hasPrefix || isDNSName(prefix))
}

func isPathSegment(text string) bool {
	return text != "." && text != ".." && !strings.ContainsAny(text, "/%")
}

func hasNoParentSegment(text string) bool { return !slices.Contains(strings.Split(text, "/"), "..") }

func isRelativePath(text string) bool {
	return !strings.HasPrefix(text, "/") && hasNoParentSegment(text)
}

// parseIP parses an address as the server does, which allows leading zeros in IPv4.
func parseIP(text string) (netip.Addr, bool) {
	parts := strings.Split(text, ".")
	for i, part := range parts {
		if len(parts) == 4 && consistsOf(part, digit, "") {
			parts[i] = strings.TrimLeft(part[:len(part)-1], "0") + part[len(part)-1:]
		}
	}
	address, err := netip.ParseAddr(strings.Join(parts, "."))
	return address, err == nil && address.Zone() == ""
}

func isIP(text string) bool {
	_, ok := parseIP(text)
	return ok
}

func parseCIDR(text string) (netip.Prefix, bool) {
	start, length, _ := strings.Cut(text, "/")
	address, ok := parseIP(start)
	bits, err := strconv.ParseUint(length, 10, 8)
	prefix := netip.PrefixFrom(address, int(bits))
	return prefix, ok && err == nil && prefix.IsValid()
}

func isCIDR(text string) bool {
	_, ok := parseCIDR(text)
	return ok
}

const dnsNameHint = "use at most 253 lower-case letters, digits, - and ., with no - or . at either end"

func dnsLabel(n node) {
	n.validateFormat("a DNS label", "use at most 63 lower-case letters, digits and -, with no - at either end",
		isDNSLabel)
}

func dnsName(n node) { n.validateFormat("a DNS name", dnsNameHint, isDNSName) }

// wildcardHostname requires a DNS name that may start with a wildcard.
func wildcardHostname(n node) {
	n.validateFormat("a DNS name", dnsNameHint,
		func(text string) bool { return isDNSName(strings.TrimPrefix(text, "*.")) })
}

func qualifiedName(n node) { n.validateFormat("a valid key", qualifiedNameHint, isQualifiedName) }

// anyCaseQualifiedName requires a qualified name whose prefix may have upper-case letters.
func anyCaseQualifiedName(n node) {
	n.validateFormat("a valid key", qualifiedNameHint, func(text string) bool {
		return isQualifiedName(strings.ToLower(text))
	})
}

const qualifiedNameHint = "use at most 63 letters, digits, -, _ and ., with a letter or digit at each end; " +
	"a DNS name and / may come first"

func labelValue(n node) {
	n.validateFormat("a valid label value",
		"use at most 63 letters, digits, -, _ and ., with a letter or digit at each end",
		isLabelValue)
}

func pathSegment(n node) {
	n.validateFormat("a valid name", "it cannot be . or .., or contain / or %", isPathSegment)
}

func dataKey(n node) {
	n.validateFormat("a valid key", "use at most 253 letters, digits, -, _ and ., and do not start with ..",
		func(text string) bool {
			isName := text != "." && !strings.HasPrefix(text, "..")
			return isName && len(text) <= maxNameLength && consistsOf(text, alphanumeric, "-_.")
		})
}

func envVarName(n node) {
	n.validateFormat("a variable name", "use printable ASCII other than =", func(text string) bool {
		return !strings.ContainsFunc(text, func(c rune) bool { return c < ' ' || c > '~' || c == '=' })
	})
}

func portName(n node) {
	const hint = "use at most 15 lower-case letters, digits and single inner dashes, with at least one letter"
	n.validateFormat("a port name", hint, func(text string) bool {
		hasLetter := !consistsOf(text, digit, "-")
		return len(text) <= 15 && isTokenWithInnerPunctuation(text, lowerOrDigit, "-") && hasLetter &&
			!strings.Contains(text, "--")
	})
}

func portNumber(n node) { between(1, 65535)(n) }

func portNumberOrName(n node) {
	if n.Kind() == value.String && consistsOf(n.Str(), digit, "") {
		n.reportViolation(
			"is the string %s, which is interpreted as a port name", n.redactedPreview()).
			Hint("write the number without quotes")
		return
	}
	portNumber(n)
	portName(n)
}

func ipAddress(n node) { n.validateFormat("an IP address", "", isIP) }

func cidr(n node) { n.validateFormat("a CIDR block such as 10.0.0.0/8", "", isCIDR) }

func startsWith(prefix string) rule {
	starts := func(text string) bool { return strings.HasPrefix(text, prefix) }
	return stringFormat("a string that starts with "+prefix, "", starts)
}

func noParentSegment(n node) { n.validateFormat("a path without ..", "", hasNoParentSegment) }

func relativePath(n node) { n.validateFormat("a relative path without ..", "", isRelativePath) }

// volumeFilePath requires the path of a file in a volume. The kubelet reserves the names that start with two dots.
func volumeFilePath(n node) {
	n.validateFormat("a relative path without ..", "", func(text string) bool {
		return isRelativePath(text) && !strings.HasPrefix(text, "..")
	})
}

// parsePercentage parses a string such as 25%.
func parsePercentage(text string) (int, bool) {
	digits, found := strings.CutSuffix(text, "%")
	number, err := strconv.Atoi(digits)
	return number, found && err == nil && consistsOf(digits, digit, "")
}

// intOrPercent requires a non-negative integer or a percentage.
func intOrPercent(n node) {
	atLeast(0)(n)
	n.validateFormat("a number or a percentage such as 25%", "", func(text string) bool {
		_, ok := parsePercentage(text)
		return ok
	})
}

func intOrPercentUpTo100(n node) {
	intOrPercent(n)
	if number, ok := parsePercentage(n.Str()); ok && number > 100 {
		n.reportViolation("must be at most 100%%, not %s", n.Str())
	}
}
