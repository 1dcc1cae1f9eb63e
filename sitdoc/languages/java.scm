; The captures are described in syntax/sites.py, syntax/flow.py and syntax/data.py.

[
  (method_declaration name: (_) @name)
  (constructor_declaration name: (_) @name)
  (compact_constructor_declaration name: (_) @name)
  (annotation_type_element_declaration name: (_) @name)
] @function
[
  (class_declaration name: (_) @name)
  (interface_declaration name: (_) @name)
  (enum_declaration name: (_) @name)
  (record_declaration name: (_) @name)
  (annotation_type_declaration name: (_) @name)
] @type
[(lambda_expression) (static_initializer)] @closure
(object_creation_expression (class_body) @closure)
(enum_constant (class_body) @closure)
(class_body (block) @closure)
(enum_body_declarations (block) @closure)
[(line_comment) (block_comment)] @comment

(throws [(type_identifier) (scoped_type_identifier)] @raise @declared)
(throws (annotated_type [(type_identifier) (scoped_type_identifier)] @raise @declared))
(throw_statement
  (object_creation_expression . "new" type: [(type_identifier) (scoped_type_identifier)] @raise))
(try_statement body: (_) @guarded (catch_clause))
(try_with_resources_statement body: (_) @guarded (catch_clause))

; == Views

[
  (block)
  (constructor_body)
  (class_body)
  (interface_body)
  (enum_body)
  (enum_body_declarations)
  (annotation_type_body)
  (switch_block_statement_group)
  (switch_rule)
] @flow.block
[
  (method_declaration)
  (constructor_declaration)
  (compact_constructor_declaration)
  (lambda_expression)
] @flow.function
(if_statement consequence: (_) @flow.arm) @flow.branch
(if_statement alternative: (_) @flow.else)
(switch_expression) @flow.switch
(switch_block_statement_group) @flow.falls
(switch_block_statement_group (switch_label "default")) @flow.else
(switch_rule (switch_label "default")) @flow.else
[
  (for_statement body: (_) @flow.arm)
  (enhanced_for_statement body: (_) @flow.arm)
  (while_statement body: (_) @flow.arm)
  (do_statement body: (_) @flow.arm)
] @flow.loop
[(try_statement) (try_with_resources_statement)] @flow.try
(catch_clause) @flow.catch
(finally_clause) @flow.finally
(return_statement) @flow.return
(throw_statement) @flow.raise
[(break_statement) (yield_statement)] @flow.break
(continue_statement) @flow.continue

(identifier) @data.use
[(annotation) (marker_annotation) (break_statement) (continue_statement)] @data.ignore
(field_access field: (_) @data.ignore)
(method_invocation name: (_) @data.ignore)
(method_declaration name: (_) @data.ignore)
(method_reference "::" (identifier) @data.ignore)
(labeled_statement . (identifier) @data.ignore)

[
  (method_declaration)
  (constructor_declaration)
  (record_declaration)
  (lambda_expression)
  (class_body)
  (block)
  (for_statement)
  (enhanced_for_statement)
  (try_with_resources_statement)
  (catch_clause)
  (switch_block)
  (switch_rule)
] @data.scope
(enhanced_for_statement value: (_) @data.outside)

(formal_parameter name: (_) @data.define)
(catch_formal_parameter name: (_) @data.define)
(enhanced_for_statement name: (_) @data.define)
(lambda_expression parameters: [(identifier) (inferred_parameters)] @data.define)
(field_declaration (variable_declarator name: (_) @data.define))
(variable_declarator name: (_) @data.declare) @data.declaration
(resource name: (_) @data.declare) @data.declaration
(instanceof_expression name: (_) @data.declare) @data.declaration
(type_pattern (identifier) @data.declare) @data.declaration
(record_pattern_component (identifier) @data.declare) @data.declaration
(assignment_expression left: (identifier) @data.assign)
(update_expression (identifier) @data.assign)
