; What JavaScript adds to ecmascript.scm.

(field_definition
  property: (_) @name
  value: [(arrow_function) (function_expression) (generator_function)] @target) @function
(field_definition property: (_) @name value: (class) @target) @type
(field_definition property: (_) @name value: (object) @target) @scope

; Signs that callers may leave a parameter out.
(binary_expression left: (identifier) @tested operator: ["||" "??"])
(augmented_assignment_expression left: (identifier) @tested operator: ["||=" "??="])
(binary_expression left: (identifier) @tested right: (undefined))
((binary_expression left: (unary_expression argument: (identifier) @tested) right: (string) @_type)
  (#match? @_type "undefined"))
(member_expression object: (identifier) @tested (optional_chain))
(call_expression function: (identifier) @tested (optional_chain))
[(call_expression) (new_expression)] @call

; == Views

