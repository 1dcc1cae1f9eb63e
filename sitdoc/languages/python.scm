; The captures are described in syntax/sites.py, syntax/flow.py and syntax/data.py.

(function_definition name: (_) @name) @function
(class_definition name: (_) @name) @type
(lambda) @closure
(comment) @comment

(return_statement (expression) @return (#not-eq? @return "None"))
(return_statement (expression_list) @return)
(yield (_) @yield (#not-eq? @yield "None"))
(yield "yield" @generator)
(raise_statement . [(identifier) (attribute)] @raise)
(raise_statement . (call function: [(identifier) (attribute)] @raise))
(try_statement body: (_) @guarded)

[(import_statement) (import_from_statement)] @import
; Calls that may hand a function to something that reads its docstring.
((call function: [(identifier) (attribute) (call)] @_callee) @handover
  (#match? @_callee "(run|Fire|commands?|route|rule|[tT]ools?|agent|function|defaults|wrapper|\\))$"))

; == Views

; The block of a `match` holds alternatives, not a sequence.
[
  (function_definition (block) @flow.block)
  (class_definition (block) @flow.block)
  (if_statement (block) @flow.block)
  (elif_clause (block) @flow.block)
  (else_clause (block) @flow.block)
  (case_clause (block) @flow.block)
  (for_statement (block) @flow.block)
  (while_statement (block) @flow.block)
  (with_statement (block) @flow.block)
  (try_statement (block) @flow.block)
  (except_clause (block) @flow.block)
  (finally_clause (block) @flow.block)
]
[(function_definition) (class_definition) (lambda)] @flow.function
[(if_statement) (match_statement)] @flow.branch
[(elif_clause) (case_clause)] @flow.elif
(else_clause (block) @flow.else)
[(for_statement) (while_statement)] @flow.loop
(try_statement) @flow.try
(except_clause) @flow.catch
(finally_clause (block) @flow.finally)
(return_statement) @flow.return
(raise_statement) @flow.raise
(break_statement) @flow.break
(continue_statement) @flow.continue

(identifier) @data.use
(attribute attribute: (_) @data.ignore)
(keyword_argument name: (_) @data.ignore)
(keyword_pattern . (identifier) @data.ignore)
[(attribute) (subscript) (type)] @data.read

[
  (function_definition)
  (lambda)
  (list_comprehension)
  (set_comprehension)
  (dictionary_comprehension)
  (generator_expression)
] @data.scope
(class_definition) @data.members
(function_definition name: (_) @data.define @data.outside)
(class_definition name: (_) @data.define @data.outside)
(_ body: (_) . (for_in_clause right: (_) @data.outside))
(default_parameter value: (_) @data.read @data.outside)
(typed_default_parameter value: (_) @data.read @data.outside)
[(global_statement) (nonlocal_statement)] @data.outer

[(parameters) (lambda_parameters) (as_pattern_target) (splat_pattern)] @data.define
(assignment left: (_) @data.define)
(augmented_assignment left: (_) @data.define)
(named_expression name: (_) @data.assign)
(for_statement left: (_) @data.define)
(for_in_clause left: (_) @data.define)
(case_pattern (dotted_name . (identifier) @data.define .))
(keyword_pattern (dotted_name . (identifier) @data.define .))
(case_pattern (as_pattern (identifier) @data.define))
(aliased_import name: (_) @data.ignore alias: (_) @data.define)
(import_statement name: (dotted_name . (identifier) @data.define))
(import_from_statement module_name: (_) @data.ignore)
(import_from_statement name: (dotted_name) @data.define)
