; The captures are described in syntax/sites.py, syntax/flow.py and syntax/data.py.

(method name: (_) @name) @function
(singleton_method name: (_) @name) @function
(class name: [(constant) @name (scope_resolution name: (_) @name)]) @type
(module name: [(constant) @name (scope_resolution name: (_) @name)]) @type
(singleton_class) @scope
((assignment
  left: (constant) @name
  right: (call receiver: (constant) @_maker block: (_) @target)) @scope
  (#any-of? @_maker "Struct" "Data" "Class" "Module"))
((call receiver: (constant) @_maker block: (_) @closure)
  (#any-of? @_maker "Struct" "Data" "Class" "Module"))
; A plain block is no closure here: its `return` and `yield` are the method's.
(lambda) @closure
((call !receiver method: (identifier) @_callee block: (_) @closure)
  (#any-of? @_callee "lambda" "define_method"))
(comment) @comment

(return (argument_list) @return (#not-eq? @return "nil"))
(yield (argument_list) @yield)
((call
  !receiver
  method: (identifier) @_callee
  arguments: (argument_list
    .
    [
      (constant) @raise
      (scope_resolution) @raise
      (call receiver: [(constant) (scope_resolution)] @raise method: (identifier) @_new)
    ]))
  (#any-of? @_callee "raise" "fail")
  (#eq? @_new "new"))
(begin (rescue)) @guarded
(body_statement (rescue)) @guarded
(rescue_modifier) @guarded

(super) @super
[(if) (unless)] @condition
((body_statement (identifier) @section)
  (#any-of? @section "private" "protected" "public" "module_function"))
((call !receiver method: (identifier) @_callee arguments: (_)) @declaration
  (#match? @_callee "^(private|protected|public|attr_reader|attr$)"))
((comment) @switch (#match? @switch "^#\\s*:(stop|start|end)doc:"))

; == Views

[(body_statement) (block_body) (then) (else) (do) (begin) (ensure)] @flow.block
[(method) (singleton_method) (class) (module) (singleton_class) (lambda)] @flow.function
[(if) (unless) (if_modifier) (unless_modifier) (case) (case_match)] @flow.branch
(if_modifier body: (_) @flow.arm)
(unless_modifier body: (_) @flow.arm)
(elsif) @flow.branch @flow.else
[(when) (in_clause)] @flow.elif
(else) @flow.else
[(while) (until) (for) (while_modifier) (until_modifier)] @flow.loop
(while_modifier body: (_) @flow.arm)
(until_modifier body: (_) @flow.arm)
; A block may run any number of times, and `next` and `break` act on it as on a loop.
(call block: (_)) @flow.loop
(begin [(rescue) (ensure)]) @flow.try
(body_statement [(rescue) (ensure)]) @flow.try
(rescue) @flow.catch
(ensure) @flow.finally
(return) @flow.return
((call !receiver method: (identifier) @_callee) @flow.raise (#any-of? @_callee "raise" "fail"))
((then (identifier) @flow.raise) (#eq? @flow.raise "raise"))
(break) @flow.break
(next) @flow.continue

[(identifier) (instance_variable) (class_variable) (global_variable)] @data.use
(pair key: (hash_key_symbol) @data.use !value)
(keyword_pattern key: (hash_key_symbol) @data.use @data.assign !value)
(call method: (_) @data.ignore)
(method name: (_) @data.ignore)
(singleton_method name: (_) @data.ignore)
[(call) (element_reference) (variable_reference_pattern) (expression_reference_pattern)] @data.read
(optional_parameter value: (_) @data.read)
(keyword_parameter value: (_) @data.read)

[(method) (singleton_method) (lambda) (block) (do_block)] @data.scope
[(class) (module) (singleton_class)] @data.members

[(method_parameters) (block_parameters) (lambda_parameters)] @data.define
(assignment left: (_) @data.assign)
(operator_assignment left: (_) @data.assign)
(exception_variable) @data.assign
(for pattern: (_) @data.assign)
(in_clause pattern: (_) @data.assign)
(match_pattern pattern: (_) @data.assign)
(test_pattern pattern: (_) @data.assign)
