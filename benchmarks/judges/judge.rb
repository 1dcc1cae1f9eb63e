# Prints what Ruby's parser makes of each file, as a line of JSON, without running it.
# Run `ruby judge.rb` with one path on each line of its input.

require "digest"
require "json"
require "ripper"

class Judge < Ripper::SexpBuilderPP
  SETTINGS = %w[frozen_string_literal shareable_constant_value warn_indent].freeze
  NOT_PROSE = /\A#(!|\s*(\z|-\*-|rubocop:|typed:|(en)?coding:|frozen_string_literal:|:\w+:))/

  def self.verdict(path)
    judge = new(File.read(path, mode: "rb:bom|utf-8"))
    tree = judge.parse
    return invalid(path) if judge.error?

    { path:, valid: true, code: judge.hash_of(tree), definitions: judge.definitions(tree) }
  rescue ArgumentError # an unknown encoding
    invalid(path)
  end

  def self.invalid(path) = { path:, valid: false, code: "", definitions: [] }

  def initialize(source)
    super
    @lines = source.b.lines
    @comments = {}
    @settings = []
  end

  # Magic comments count as code, since they change what it does.
  def hash_of(tree) = Digest::SHA256.hexdigest([encoding, @settings, placeless(tree)].inspect)

  def definitions(node, sig = nil)
    return [] unless node.is_a?(Array)

    _, name, (line,) = name_of(node)
    own = name ? [[name, line, doc_above?(line) || (!sig.nil? && doc_above?(sig))]] : []
    own + [nil, *node].each_cons(2).flat_map do |before, child|
      definitions(child, sig_line(before) || (sig unless name))
    end
  end

  private

  def on_comment(text)
    @comments[lineno] = text.b if @lines[lineno - 1].byteslice(0, column.clamp(0..)).strip.empty?
  end

  def on_embdoc_end(text) = @comments[lineno] = text.b

  def on_magic_comment(name, value)
    @settings << [name, value] if SETTINGS.include?(name)
  end

  def placeless(node)
    return node unless node.is_a?(Array)

    node.all?(Integer) ? [] : node.map { |child| placeless(child) }
  end

  def name_of(node)
    case node.first
    when :def then node[1]
    when :defs then node[3]
    when :class, :module then node[1].last
    end
  end

  def sig_line(node)
    return unless node in [:method_add_block, call, _]

    tokens = call.flatten
    at = tokens.index("sig")
    tokens[at + 1] if at
  end

  # As in YARD, one blank line may come between.
  def doc_above?(line)
    line -= 1 if line > 1 && @lines[line - 2].strip.empty?
    (line - 1).downto(1).lazy.map(&@comments).take_while(&:itself).any? { |text| text !~ NOT_PROSE }
  end
end

$stdin.each_line(chomp: true) { |path| puts Judge.verdict(path).to_json }
