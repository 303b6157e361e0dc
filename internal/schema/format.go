package schema

import (
	"encoding/base64"
	"math"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	"yisp/value"
)

const formatNames = "int32, int64, float, double, byte, password, date, date-time, duration, " +
	"ipv4, ipv6, cidr, mac, uri, quantity, email, hostname, uuid, uuid3, uuid4, uuid5, " +
	"hexcolor, bsonobjectid, k8s-short-name and k8s-long-name"

// formatPatterns contains the formats that a regular expression validates.
var formatPatterns = sync.OnceValue(func() map[string]*regexp.Regexp {
	const label = `[a-z\d]([a-z\d-]{0,61}[a-z\d])?`
	const labels = label + `(\.` + label + `)*`
	isIntegral := func(pattern string) *regexp.Regexp { return regexp.MustCompile("^(" + pattern + ")$") }
	uuid := func(version string) *regexp.Regexp {
		return isIntegral(`(?i)[\da-f]{8}-[\da-f]{4}-` + version + `[\da-f]{3}-[\da-f]{4}-[\da-f]{12}`)
	}
	return map[string]*regexp.Regexp{
		"email":          isIntegral(`[^@\s]+@[^@\s]+`),
		"hostname":       isIntegral(`(?i)` + labels + `\.?`),
		"k8s-short-name": isIntegral(label),
		"k8s-long-name":  isIntegral(labels),
		"uuid":           uuid(`[\da-f]`),
		"uuid3":          uuid("3"),
		"uuid4":          uuid("4"),
		"uuid5":          uuid("5"),
		"hexcolor":       isIntegral(`(?i)#?([\da-f]{3}){1,2}`),
		"bsonobjectid":   isIntegral(`(?i)[\da-f]{24}`),
	}
})

// matchesFormat reports whether v satisfies format, and whether format is known. A format constrains only values of its
// own kind.
func matchesFormat(format string, v value.Value) (ok, known bool) {
	switch format {
	case "int32":
		inRange := v.Float() >= math.MinInt32 && v.Float() <= math.MaxInt32
		return inRange || !v.Is(value.Numbers), true
	case "int64":
		return v.Kind() != value.BigInt, true
	case "float", "double", "password":
		return true, true
	}
	ok, known = stringMatchesFormat(format, v.Str())
	return ok || v.Kind() != value.String, known
}

func stringMatchesFormat(format, text string) (ok, known bool) {
	switch format {
	case "byte":
		_, err := base64.StdEncoding.DecodeString(text)
		return err == nil, true
	case "date":
		_, err := time.Parse(time.DateOnly, text)
		return err == nil, true
	case "date-time", "datetime":
		_, err := time.Parse(time.RFC3339, strings.ToUpper(text))
		return err == nil, true
	case "duration":
		_, err := time.ParseDuration(text)
		return err == nil, true
	case "email", "hostname", "k8s-short-name", "k8s-long-name",
		"uuid", "uuid3", "uuid4", "uuid5", "hexcolor", "bsonobjectid":
		const maxLength = 254
		if text == "" || len(text) > maxLength {
			return false, true
		}
		return formatPatterns()[format].MatchString(text), true
	case "ipv4", "ipv6":
		address, err := netip.ParseAddr(text)
		return err == nil && address.Is4() == (format == "ipv4"), true
	case "cidr":
		_, err := netip.ParsePrefix(text)
		return err == nil, true
	case "mac":
		_, err := net.ParseMAC(text)
		return err == nil, true
	case "uri":
		address, err := url.Parse(text)
		return err == nil && address.IsAbs(), true
	case "quantity":
		return isQuantity(strings.TrimSpace(text)), true
	}
	return true, false
}

// isQuantity recognizes Kubernetes quantities, such as 500m, 1.5Gi and 1e3.
func isQuantity(text string) bool {
	const digits = "0123456789"
	fraction := strings.TrimPrefix(strings.TrimLeft(trimSign(text), digits), ".")
	suffix := strings.TrimLeft(fraction, digits)
	switch suffix {
	case "", "n", "u", "m", "k", "M", "G", "T", "P", "E", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei":
		return text != ""
	}
	if suffix[0] != 'e' && suffix[0] != 'E' {
		return false
	}
	exponent := trimSign(suffix[1:])
	return exponent != "" && strings.Trim(exponent, digits) == ""
}

func trimSign(number string) string {
	if strings.HasPrefix(number, "+") {
		return number[1:]
	}
	return strings.TrimPrefix(number, "-")
}
