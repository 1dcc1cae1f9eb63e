; What TypeScript adds to ecmascript.scm.

(function_signature name: (_) @name) @function
(method_signature name: (_) @name) @function
(abstract_method_signature name: (_) @name) @function
(abstract_class_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(type_alias_declaration name: (_) @name value: (_) @target) @type
(internal_module name: (_) @name) @scope
(module name: (_) @name) @scope
(ambient_declaration "global" @name (statement_block) @target) @scope
(object_type) @closure

(public_field_definition
  name: (_) @name
  value: [(arrow_function) (function_expression) (generator_function)] @target) @function
(public_field_definition name: (_) @name value: (class) @target) @type
(public_field_definition name: (_) @name value: (object) @target) @scope

(variable_declarator
  name: (identifier) @name
  value: [
    (as_expression (parenthesized_expression [(arrow_function) (function_expression)] @target))
    (satisfies_expression
      (parenthesized_expression [(arrow_function) (function_expression)] @target))
  ]) @function
(variable_declarator
  name: (identifier) @name
  value: [(as_expression (object) @target) (satisfies_expression (object) @target)]) @scope

; == Views

; Each of these names parameters of its own.
[
  (function_signature)
  (method_signature)
  (abstract_method_signature)
  (call_signature)
  (construct_signature)
  (function_type)
  (constructor_type)
] @data.scope
(type_annotation) @data.read
(required_parameter value: (_) @data.read)
