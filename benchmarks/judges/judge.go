// Prints what Go's parser makes of each file, as a line of JSON, without running it.
// Run `go run judge.go` with one path on each line of its input.
package main

import (
	"bufio"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"log"
	"os"
)

type verdict struct {
	Path        string  `json:"path"`
	Valid       bool    `json:"valid"`
	Code        string  `json:"code"`
	Definitions [][]any `json:"definitions"`
}

func main() {
	out := json.NewEncoder(os.Stdout)
	for paths := bufio.NewScanner(os.Stdin); paths.Scan(); {
		source, err := os.ReadFile(paths.Text())
		if err != nil {
			log.Fatal(err)
		}
		if err := out.Encode(judge(paths.Text(), source)); err != nil {
			log.Fatal(err)
		}
	}
}

func judge(path string, source []byte) verdict {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, source, parser.ParseComments)
	if err != nil {
		return verdict{Path: path, Definitions: [][]any{}}
	}
	return verdict{path, true, hashOfTokens(source), definitions(files, file)}
}

func hashOfTokens(source []byte) string {
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
	hash := sha256.New()
	for _, kind, text := tokens.Scan(); kind != token.EOF; _, kind, text = tokens.Scan() {
		fmt.Fprintf(hash, "%s %q\n", kind, text)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

func definitions(files *token.FileSet, file *ast.File) [][]any {
	found := [][]any{}
	add := func(name *ast.Ident, docs ...*ast.CommentGroup) {
		hasDoc := false
		for _, doc := range docs {
			hasDoc = hasDoc || doc.Text() != ""
		}
		// The line in the file itself, whatever a `//line` directive says.
		found = append(found, []any{name.Name, files.PositionFor(name.Pos(), false).Line, hasDoc})
	}
	var groupDoc *ast.CommentGroup
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			add(node.Name, node.Doc)
		case *ast.GenDecl:
			if groupDoc = nil; len(node.Specs) == 1 {
				groupDoc = node.Doc
			}
		case *ast.TypeSpec:
			add(node.Name, node.Doc, node.Comment, groupDoc)
			if contract, ok := node.Type.(*ast.InterfaceType); ok {
				for _, method := range contract.Methods.List {
					if len(method.Names) == 1 {
						add(method.Names[0], method.Doc, method.Comment)
					}
				}
			}
		}
		return true
	})
	return found
}
