; What JavaScript and TypeScript have in common.
; The captures are described in syntax/sites.py, syntax/flow.py and syntax/data.py.

(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(method_definition name: (_) @name) @function
(class_declaration name: (_) @name) @type
[(arrow_function) (function_expression) (generator_function) (class) (object)] @closure
(class_static_block) @closure
(comment) @comment

; An expression is a definition where it is bound to a name.
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function) (function_expression) (generator_function)] @target) @function
(variable_declarator name: (identifier) @name value: (class) @target) @type
(variable_declarator name: (identifier) @name value: (object) @target) @scope

; A doc above `(a as B).c = ...` would belong to the parentheses.
(assignment_expression
  left: [(identifier) @name (member_expression property: (_) @name)] @_left
  right: [(arrow_function) (function_expression) (generator_function)] @target
  (#not-match? @_left "^\\(")) @function
(assignment_expression
  left: [(identifier) @name (member_expression property: (_) @name)]
  right: (class) @target) @type
(assignment_expression
  left: [(identifier) @name (member_expression property: (_) @name)]
  right: (object) @target) @scope

(pair
  key: (_) @name
  value: [(arrow_function) (function_expression) (generator_function)] @target) @function
(pair key: (_) @name value: (class) @target) @type
(pair key: (_) @name value: (object) @target) @scope

(export_statement
  "default" @name
  value: [(arrow_function) (function_expression) (generator_function)] @target) @function
(export_statement "default" @name value: (class) @target) @type
(export_statement "default" @name value: (object) @target) @scope

; React's wrappers return a component that stands for the one they are given.
((variable_declarator
  name: (identifier) @name
  value: (call_expression
    function: (_) @_wrapper
    arguments: (arguments . [(arrow_function) (function_expression)] @target))) @function
  (#any-of? @_wrapper "memo" "forwardRef" "React.memo" "React.forwardRef"))
((call_expression
  function: (member_expression) @_callee
  arguments: (arguments . [(identifier) (member_expression)] @name . (object) @target)) @scope
  (#eq? @_callee "Object.assign"))

(return_statement (expression) @return)
(yield_expression (expression) @yield)
; A lower-case name is a variable that holds some class.
((throw_statement (new_expression constructor: [(identifier) (member_expression)] @raise))
  (#match? @raise "^([\\w$]+\\.)*[$_]*[A-Z][\\w$]*$"))
((throw_statement (call_expression function: (identifier) @raise))
  (#match? @raise "^([A-Z]\\w*)?Error$"))
(try_statement body: (_) @guarded handler: (_))

((identifier) @arguments (#eq? @arguments "arguments"))
(import_statement source: (_) @import)
((member_expression object: (identifier) @_object) @commonjs (#any-of? @_object "module" "exports"))

; == Views

(statement_block) @flow.block
[
  (function_declaration)
  (generator_function_declaration)
  (function_expression)
  (generator_function)
  (arrow_function)
  (method_definition)
] @flow.function @data.scope
(arrow_function body: (_) @flow.arm)
(if_statement consequence: (_) @flow.arm) @flow.branch
(else_clause) @flow.else
(switch_statement) @flow.switch
(switch_case) @flow.falls
(switch_default) @flow.falls @flow.else
(switch_case body: (_) @flow.arm)
(switch_default body: (_) @flow.arm)
(for_statement body: (_) @flow.arm) @flow.loop
(for_in_statement body: (_) @flow.arm) @flow.loop
(while_statement body: (_) @flow.arm) @flow.loop
(do_statement body: (_) @flow.arm) @flow.loop
(try_statement) @flow.try
(catch_clause) @flow.catch @data.scope
(finally_clause) @flow.finally
(return_statement) @flow.return
(throw_statement) @flow.raise
(break_statement) @flow.break
(continue_statement) @flow.continue

[(identifier) (shorthand_property_identifier) (shorthand_property_identifier_pattern)] @data.use
[(member_expression) (subscript_expression) (computed_property_name) (decorator)] @data.read
(assignment_pattern right: (_) @data.read)
(object_assignment_pattern right: (_) @data.read)

; A block without `let` or `const` is no scope, so that a `var` in it reaches the whole function.
(statement_block (lexical_declaration)) @data.scope
(for_statement initializer: (lexical_declaration)) @data.scope
(for_in_statement kind: ["let" "const"]) @data.scope

(formal_parameters) @data.define
(arrow_function parameter: (_) @data.define)
(catch_clause parameter: (_) @data.define)
(variable_declarator name: (_) @data.define)
(function_declaration name: (_) @data.define @data.outside)
(generator_function_declaration name: (_) @data.define @data.outside)
(function_expression name: (_) @data.define)
(generator_function name: (_) @data.define)
(class_declaration name: (_) @data.define)
(for_in_statement kind: _ left: (_) @data.define)
(for_in_statement left: (identifier) @data.assign)
(assignment_expression left: [(identifier) (object_pattern) (array_pattern)] @data.assign)
(augmented_assignment_expression left: (identifier) @data.assign)
(update_expression argument: (identifier) @data.assign)
