package rules

import "yisp/internal/limit"

// withValidationCache applies check to a large value once for all the builds that contain it, unless there is a
// violation, which each build must report with its own positions. check must read nothing outside the value. The cache
// key is the value alone, so only one rule can be wrapped in this way.
func withValidationCache(check rule) rule {
	return func(n node) {
		validator := n.validator
		if !limit.IsLargeEnoughToCache(n.Value) || validator.Checker.IsPlaceholder != nil {
			check(n)
			return
		}
		isChecked := false
		isValid := validator.Cache.Get(n.Value, func() bool {
			before := validator.violationCount
			check(n)
			isChecked = true
			return validator.violationCount == before
		})
		if !isValid && !isChecked {
			check(n)
		}
	}
}
