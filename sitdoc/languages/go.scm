; The captures are described in syntax/sites.py, syntax/flow.py and syntax/data.py.

(function_declaration name: (_) @name) @function
(method_declaration name: (_) @name) @function
(type_spec type: (interface_type (method_elem name: (_) @name) @function))
(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type
(func_literal) @closure
(comment) @comment

; == Views

[(block) (statement_list)] @flow.block
[(function_declaration) (method_declaration) (func_literal)] @flow.function
(if_statement) @flow.branch
(if_statement alternative: (_) @flow.else)
[(expression_switch_statement) (type_switch_statement) (select_statement)] @flow.switch
[(expression_case) (type_case) (communication_case)] @flow.arm
(expression_case (statement_list (fallthrough_statement))) @flow.falls
(default_case) @flow.else
(for_statement) @flow.loop
(return_statement) @flow.return
((call_expression function: (identifier) @_callee) @flow.raise (#eq? @_callee "panic"))
(break_statement) @flow.break
(continue_statement) @flow.continue

(identifier) @data.use
; Without types a map's key looks like a struct's field, which is by far the commoner.
(keyed_element key: (literal_element (identifier) @data.ignore))
[(selector_expression) (index_expression) (unary_expression)] @data.read

[
  (function_declaration)
  (method_declaration)
  (func_literal)
  (function_type)
  (method_elem)
  (if_statement)
  (for_statement)
  (expression_switch_statement)
  (type_switch_statement)
  (expression_case)
  (type_case)
  (communication_case)
  (default_case)
] @data.scope
; A function's block shares the scope of its parameters.
(if_statement (block) @data.scope)
(for_statement (block) @data.scope)
(statement_list (block) @data.scope)

(function_declaration name: (_) @data.define @data.outside)
(parameter_declaration name: (_) @data.define)
(variadic_parameter_declaration name: (_) @data.define)
(short_var_declaration left: (_) @data.declare) @data.declaration
(var_spec name: (identifier) @data.declare) @data.declaration
(const_spec name: (identifier) @data.declare) @data.declaration
(range_clause left: (_) @data.declare ":=") @data.declaration
(receive_statement left: (_) @data.declare ":=") @data.declaration
(type_switch_statement alias: (_) @data.define value: (_) @data.outside)
(range_clause left: (_) @data.assign "=")
(receive_statement left: (_) @data.assign "=")
(assignment_statement left: (_) @data.assign)
(inc_statement (_) @data.assign)
(dec_statement (_) @data.assign)
((identifier) @data.ignore (#eq? @data.ignore "_"))
