; The captures are described in syntax/sites.py, syntax/flow.py and syntax/data.py.

(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @function
(struct_item name: (_) @name) @type
(enum_item name: (_) @name) @type
(union_item name: (_) @name) @type
(trait_item name: (_) @name) @type
(type_item name: (_) @name) @type
(associated_type name: (_) @name) @type
(impl_item type: (_) @name) @scope
(mod_item name: (_) @name) @scope
; What a constant's block declares cannot be named from outside it.
[(const_item value: (block)) (static_item value: (block)) (closure_expression)] @closure
[(line_comment) (block_comment)] @comment

(attribute_item) @attribute
(inner_attribute_item) @inner_attribute
[(line_comment inner: (_)) (block_comment inner: (_))] @inner_doc
(use_declaration (visibility_modifier) argument: (_) @reexport)

; == Views

(block) @flow.block
[(function_item) (closure_expression) (async_block)] @flow.function
[(if_expression) (match_expression) (let_declaration alternative: (_))] @flow.branch
(else_clause) @flow.else
; A match is exhaustive, so no way leads round its arms.
(match_arm) @flow.else
[(for_expression) (while_expression) (loop_expression)] @flow.loop
(return_expression) @flow.return
((macro_invocation macro: (identifier) @_macro) @flow.raise
  (#any-of? @_macro "panic" "unreachable" "unimplemented" "todo" "bail"))
(break_expression) @flow.break
(continue_expression) @flow.continue

[(identifier) (self) (shorthand_field_identifier)] @data.use
[(scoped_identifier) (scoped_type_identifier) (lifetime) (label) (attribute)] @data.ignore
(macro_invocation macro: (_) @data.ignore)
(token_tree ["." "::"] . (identifier) @data.ignore)
; A capital marks a variant or a constant, even in a pattern.
((identifier) @data.ignore (#match? @data.ignore "^[A-Z]"))
[(field_expression) (index_expression) (unary_expression)] @data.read
(match_pattern condition: (_) @data.read)

[
  (function_item)
  (closure_expression)
  (block)
  (match_arm)
  (if_expression)
  (while_expression)
  (for_expression)
] @data.scope
(else_clause) @data.outside
(for_expression value: (_) @data.outside)

(function_item name: (_) @data.define @data.outside)
[(self_parameter) (closure_parameters) (match_pattern)] @data.define
(parameter pattern: (_) @data.define)
(for_expression pattern: (_) @data.define)
(let_declaration pattern: (_) @data.declare) @data.declaration
(let_condition pattern: (_) @data.declare) @data.declaration
(assignment_expression left: (_) @data.assign)
(compound_assignment_expr left: (_) @data.assign)
