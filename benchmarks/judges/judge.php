<?php

// Prints what PHP's parser makes of each file, as a line of JSON, without running it.
// Run `php judge.php` with one path on each line of its input.

declare(strict_types=1);

function verdict(string $path): array
{
    try {
        $tokens = PhpToken::tokenize(file_get_contents($path), TOKEN_PARSE);
    } catch (CompileError) {
        return ['path' => $path, 'valid' => false, 'code' => '', 'definitions' => []];
    }
    $layout = [T_WHITESPACE, T_COMMENT, T_DOC_COMMENT];
    $code = array_filter($tokens, fn ($token) => !$token->is($layout));
    return [
        'path' => $path,
        'valid' => true,
        'code' => hash('sha256', serialize(array_column($code, 'text'))),
        'definitions' => definitions($tokens),
    ];
}

function definitions(array $tokens): array
{
    $ignored = [T_WHITESPACE, T_COMMENT, T_AMPERSAND_NOT_FOLLOWED_BY_VAR_OR_VARARG];
    $keywords = [T_FUNCTION, T_CLASS, T_INTERFACE, T_TRAIT, T_ENUM];
    $found = [];
    $hasDoc = false;
    $keyword = $name = null;
    foreach ($tokens as $token) {
        if ($token->is(T_DOC_COMMENT)) {
            $hasDoc = true;
            continue;
        }
        if ($token->is($ignored)) {
            continue;
        }
        // `use function name;` defines nothing.
        if ($name && ($token->is('(') || !$keyword->is(T_FUNCTION))) {
            $found[] = [$name->text, $name->line, $hasDoc];
            $hasDoc = false;
        }
        $name = $keyword && !$name && $token->is(T_STRING) ? $token : null;
        if (!$name) {
            $keyword = $token->is($keywords) ? $token : null;
        }
        // A docblock ends with its statement, as analysers have it.
        $hasDoc = $hasDoc && !$token->is([';', '{', '}', T_CLOSE_TAG]);
    }
    return $found;
}

// A warning about a file's code would get in among the verdicts.
ini_set('display_errors', 'stderr');
while (($line = fgets(STDIN)) !== false) {
    echo json_encode(verdict(rtrim($line, "\r\n")), JSON_INVALID_UTF8_SUBSTITUTE), "\n";
}
