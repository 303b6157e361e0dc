package rules

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"yisp/value"
)

// parseQuantity returns a quantity such as 500m or 1.5Gi in thousandths, rounded up as the server rounds it.
func (n node) parseQuantity() (thousandths float64, ok bool) {
	number, scale := n.Float(), 1.0
	if !n.Is(value.Numbers) {
		var digits string
		digits, scale = splitQuantity(strings.TrimSpace(n.Str()))
		if digits == "" && scale != 1 {
			return 0, true // The server reads a bare suffix as zero.
		}
		parsed, err := strconv.ParseFloat(digits, 64)
		if err != nil {
			return 0, false
		}
		number = parsed
	}
	// In binary 0.07 is a little more than 70 thousandths, and must not round up to 71.
	const roundingFactor = 1 - 1e-14
	exact := number * scale * 1000
	return math.Copysign(math.Ceil(math.Abs(exact)*roundingFactor), exact), true
}

// splitQuantity splits text into its number and the multiplier of its suffix.
func splitQuantity(text string) (digits string, scale float64) {
	base, prefixes, first := 1000.0, "num kMGTPE", -3
	digits, isBinary := strings.CutSuffix(text, "i")
	if isBinary {
		base, prefixes, first = 1024, "KMGTPE", 1
	}
	if digits == "" {
		return text, 1
	}
	last := len(digits) - 1
	index := strings.IndexByte(prefixes, digits[last])
	if index < 0 {
		return text, 1
	}
	return digits[:last], math.Pow(base, float64(first+index))
}

// validateAtMost rejects a quantity greater than bound. name describes bound in the message.
func (n node) validateAtMost(bound node, name string) {
	actual, isQuantity := n.parseQuantity()
	maximum, isBound := bound.parseQuantity()
	if isQuantity && isBound && actual > maximum+math.Abs(maximum)*1e-13 {
		n.reportViolation("is %s, which is more than the %s of %s", n.Text(), name, bound.Text()).
			AddRelated(bound.pos(), "the "+name)
	}
}

func nonNegative(n node) {
	if actual, ok := n.parseQuantity(); ok && actual < 0 {
		n.reportViolation("cannot be negative")
	}
}

func positive(n node) {
	if actual, ok := n.parseQuantity(); ok && actual <= 0 {
		n.reportViolation("must be more than 0")
	}
}

// quantityOneOf requires zero or a quantity that is numerically equal to one in valueList.
func quantityOneOf(valueList string) rule {
	allowed := strings.Fields(valueList)
	return func(n node) {
		actual, ok := n.parseQuantity()
		isSame := func(word string) bool {
			expected, _ := node{Value: value.NewString(word)}.parseQuantity()
			return actual == expected
		}
		if ok && actual != 0 && !slices.ContainsFunc(allowed, isSame) {
			n.reportViolation("must be %s, not %s", joinWords(allowed, "or"), n.Text())
		}
	}
}

// isExtendedResource reports whether a plugin provides resource, such as example.com/gpu.
func isExtendedResource(resource string) bool {
	return strings.Contains(resource, "/") && !strings.Contains(resource, "kubernetes.io/")
}

func isHugePages(resource string) bool { return strings.HasPrefix(resource, "hugepages-") }

// resourceName requires one of the standard resources, huge pages, or a name with a domain.
func resourceName(standard string) rule {
	isStandard := oneOf(standard)
	return func(n node) {
		if strings.Contains(n.Str(), "/") || isHugePages(strings.TrimPrefix(n.Str(), "requests.")) {
			qualifiedName(n)
			return
		}
		isStandard(n)
	}
}

// quantitiesAtMost requires that no quantity in the map lower exceeds that of the same resource in the map upper.
func quantitiesAtMost(lower, upper, name string) rule {
	return func(n node) {
		low, high := n.field(lower), n.field(upper)
		for _, e := range low.Entries() {
			low.field(e.Name()).validateAtMost(high.field(e.Name()), name)
		}
	}
}

// validateNoOvercommit validates the resources that cannot be overcommitted.
func validateNoOvercommit(resources node) {
	requests, limits := resources.field("requests"), resources.field("limits")
	for _, e := range requests.Entries() {
		if !isExtendedResource(e.Name()) && !isHugePages(e.Name()) {
			continue
		}
		request, limit := requests.field(e.Name()), limits.field(e.Name())
		if !limit.Exists() {
			request.reportViolation("needs an equal limit, as this resource cannot be overcommitted")
		}
		limit.validateAtMost(request, "request")
	}
	hasCPUOrMemory := false
	for _, name := range []string{"cpu", "memory"} {
		hasCPUOrMemory = hasCPUOrMemory || requests.Get(name).Exists() || limits.Get(name).Exists()
	}
	for _, e := range limits.Entries() {
		if isHugePages(e.Name()) && !hasCPUOrMemory {
			limits.key(e).reportViolation("has huge pages, which also require cpu or memory")
		}
		if isExtendedResource(e.Name()) {
			limits.field(e.Name()).validateMultipleOf("1", "an integer")
		}
		if size, isPages := strings.CutPrefix(e.Name(), "hugepages-"); isPages {
			limits.field(e.Name()).validateMultipleOf(size, "a whole number of pages")
		}
	}
}

func (n node) validateMultipleOf(unit, noun string) {
	actual, isQuantity := n.parseQuantity()
	unitSize, isUnit := node{Value: value.NewString(unit)}.parseQuantity()
	if isQuantity && isUnit && math.Mod(actual, unitSize) != 0 {
		n.reportViolation("must be %s, not %s", noun, n.Text())
	}
}
