package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"yisp"
)

// choiceFlag accepts one of a fixed set of values.
type choiceFlag struct {
	target  *string
	choices []string
}

func (c choiceFlag) String() string { return *c.target }
func (c choiceFlag) Type() string   { return "format" }

func (c choiceFlag) Set(text string) error {
	if !slices.Contains(c.choices, text) {
		return fmt.Errorf("must be one of %s", strings.Join(c.choices, ", "))
	}
	*c.target = text
	return nil
}

// listFlag can be repeated. The list flags of pflag each create a CSV writer, which slows every start.
type listFlag struct {
	target *[]string
	// isCommaSeparated is set if one flag may contain several items.
	isCommaSeparated bool
}

func (l listFlag) String() string { return strings.Join(*l.target, ",") }

// Type returns the name that makes shell completion offer the flag again.
func (l listFlag) Type() string { return "stringArray" }

func (l listFlag) Set(text string) error {
	switch {
	case !l.isCommaSeparated:
		*l.target = append(*l.target, text)
	case text != "":
		*l.target = append(*l.target, strings.Split(text, ",")...)
	}
	return nil
}

// settingFlag is a flag that adds to *values. Three flags share one list, to keep their order.
type settingFlag struct {
	target   *[]yisp.Setting
	parse    func(string) yisp.Setting
	typeName string
}

func (s settingFlag) String() string { return "" }
func (s settingFlag) Type() string   { return s.typeName }

func (s settingFlag) Set(text string) error {
	*s.target = append(*s.target, s.parse(text))
	return nil
}

// limitFlag is a positive number with an optional unit.
type limitFlag struct {
	target   *int64
	typeName string
}

func (a limitFlag) String() string { return "" }
func (a limitFlag) Type() string   { return a.typeName }

func (a limitFlag) Set(text string) error {
	units := map[string]float64{"": 1, "K": 1e3, "M": 1e6, "G": 1e9, "KI": 1 << 10, "MI": 1 << 20, "GI": 1 << 30}
	digits := strings.TrimRight(text, "kKMGiB")
	suffix := strings.ToUpper(strings.TrimSuffix(text[len(digits):], "B"))
	number, err := strconv.ParseFloat(strings.ReplaceAll(digits, "_", ""), 64)
	total := number * units[suffix] // An unknown unit yields zero.
	if err != nil || math.IsNaN(total) || total < 1 {
		return errors.New("must be a positive number, with an optional unit such as M or GiB")
	}
	// The cap prevents overflow when limits are added.
	*a.target = int64(min(total, math.MaxInt64/4))
	return nil
}
