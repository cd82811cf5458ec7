package project

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"strings"
	"testing"
)

func TestGoAPIMatchesItsListing(t *testing.T) {
	exports := map[string]string{}
	for line := range strings.Lines(goCommand(t, "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", "./...")) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[path] = file
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	var lines []string
	for path := range exports {
		if !strings.HasPrefix(path, module) || strings.Contains(path, "/internal/") {
			continue
		}
		pkg, err := packages.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() && pkg.Name() != "main" {
				for _, line := range describe(object) {
					lines = append(lines, pkg.Name()+": "+line)
				}
			}
		}
	}
	checkListing(t, "go.txt", lines)
}

// describe gives a line for each thing about an object that a program can rely on.
func describe(object types.Object) []string {
	typeText := func(t types.Type) string {
		if signature, ok := t.(*types.Signature); ok {
			return signatureText(signature, object.Pkg())
		}
		return types.TypeString(t, qualifier(object.Pkg()))
	}
	name := object.Name()
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("const %s %s = %s", name, typeText(object.Type()), object.Val())}
	case *types.Var:
		return []string{fmt.Sprintf("var %s %s", name, typeText(object.Type()))}
	case *types.Func:
		return []string{"func " + name + strings.TrimPrefix(typeText(object.Type()), "func")}
	}

	named := object.Type()
	kind := typeText(named.Underlying())
	var lines []string
	switch underlying := named.Underlying().(type) {
	case *types.Struct:
		kind = "struct"
		for field := range underlying.Fields() {
			if field.Exported() {
				lines = append(lines, fmt.Sprintf("field %s.%s %s", name, field.Name(), typeText(field.Type())))
			}
		}
	case *types.Interface:
		if underlying.IsMethodSet() {
			kind = "interface"
		}
	}
	receiver := named
	if !types.IsInterface(named) {
		receiver = types.NewPointer(named)
	}
	for method := range types.NewMethodSet(receiver).Methods() {
		if method.Obj().Exported() {
			lines = append(lines, "method "+name+"."+method.Obj().Name()+strings.TrimPrefix(typeText(method.Type()), "func"))
		}
	}
	return append(lines, fmt.Sprintf("type %s %s", typeText(named), kind))
}

func qualifier(home *types.Package) types.Qualifier {
	return func(p *types.Package) string {
		if p == home {
			return ""
		}
		return p.Name()
	}
}

// signatureText leaves out the parameters' names, which are free to change.
func signatureText(s *types.Signature, home *types.Package) string {
	list := func(tuple *types.Tuple) string {
		var texts []string
		for v := range tuple.Variables() {
			texts = append(texts, types.TypeString(v.Type(), qualifier(home)))
		}
		if last := len(texts) - 1; s.Variadic() && tuple == s.Params() {
			texts[last] = "..." + texts[last][len("[]"):]
		}
		return "(" + strings.Join(texts, ", ") + ")"
	}
	text := "func"
	for p := range s.TypeParams().TypeParams() {
		text += fmt.Sprintf("[%s %s]", p, types.TypeString(p.Constraint(), qualifier(home)))
	}
	if text += list(s.Params()); s.Results().Len() > 0 {
		text += " " + list(s.Results())
	}
	return text
}
