package yisp_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"testing/fstest"

	"yisp"
	"yisp/value"
)

// files returns a file system from alternating names and contents.
func files(namesAndTexts ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for i := 0; i < len(namesAndTexts); i += 2 {
		fsys[namesAndTexts[i]] = &fstest.MapFile{Data: []byte(namesAndTexts[i+1])}
	}
	return fsys
}

func ExampleBuild() {
	ctx := context.Background()
	result, err := yisp.Build(ctx, yisp.Options{
		FS:     files("prod/index.yaml", "replicas: !mul [*values.zones, 2]"),
		Values: []yisp.Setting{yisp.Set("zones=3")},
	}, "prod")
	if err == nil {
		err = result.Write(ctx, os.Stdout, yisp.Encoding{Format: yisp.JSON})
	}
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// {
	//   "replicas": 6
	// }
}

func ExampleResult_Decode() {
	ctx := context.Background()
	o := yisp.Options{Values: []yisp.Setting{yisp.GoValues(map[string][]string{"names": {"web", "db"}})}}
	var servers []struct{ Name string }
	result, err := yisp.Eval(ctx, o, "!for [{n: *values.names}, {name: !fmt (*n)-1}]")
	if err == nil {
		err = result.Decode(ctx, &servers)
	}
	fmt.Println(servers, err)
	// Output: [{web-1} {db-1}] <nil>
}

func ExampleBuiltin() {
	ctx := context.Background()
	slug := yisp.Builtin{
		Name:   "acme.slug",
		Params: []yisp.Param{{Name: "S", Accepts: value.Strings}},
		Run: func(c yisp.Call) (value.Value, error) {
			return value.NewString(strings.Join(strings.Fields(strings.ToLower(c.Args[0].Str())), "-")), nil
		},
	}
	result, err := yisp.Eval(ctx, yisp.Options{Builtins: []yisp.Builtin{slug}}, "!acme.slug Blue Team")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Documents()[0].Str())
	// Output: blue-team
}

func ExampleError() {
	_, err := yisp.Build(context.Background(), yisp.Options{FS: files("index.yaml", "a: 1\nb: *nope")})
	var report *yisp.Error
	if errors.As(err, &report) {
		p := report.Problems[0]
		fmt.Println(p.File, p.Line, p.Column, p.Message)
	}
	// Output: index.yaml 2 4 *nope is not bound
}

func ExampleExplain() {
	o := yisp.Options{FS: files("index.yaml", "!maps.merge [!ref base.yaml, {size: 2}]", "base.yaml", "size: 1")}
	fields, err := yisp.Explain(context.Background(), o, ".", "size")
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range fields[0].History {
		fmt.Printf("%s %s %s\n", step.Value, step.Position, step.Operation)
	}
	// Output:
	// 1 base.yaml:1:7 written
	// 2 index.yaml:1:37 merged
}

func ExampleDiff() {
	o := yisp.Options{FS: files("dev.yaml", "{size: 1, zone: a}", "prod.yaml", "{zone: a, size: 3}")}
	d, err := yisp.Diff(context.Background(), o, "dev.yaml", "prod.yaml")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(d.Changes[0].Path, d.Changes[0].Kind, d.Changes[0].Cause)
	// Output: size changed prod.yaml:1:17
}
