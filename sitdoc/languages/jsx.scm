; For the grammars that read JSX.

; == Views

; A lower-case tag is an HTML element, whatever variables there are.
((jsx_opening_element name: (identifier) @data.ignore) (#match? @data.ignore "^[a-z]"))
((jsx_self_closing_element name: (identifier) @data.ignore) (#match? @data.ignore "^[a-z]"))
(jsx_closing_element) @data.ignore
