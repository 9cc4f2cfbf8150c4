"""Replays transcripts of diceshell's own shell, to test that its output has not changed.

A *transcript* is a file that reads like the screen: `dice> ` commands, each followed by its
expected output. A *replay* types the commands into a real shell and compares what is printed. An
*update* is a replay that rewrites the expected output. Transcripts for students' programs are a
separate format, in `diceshell.checker.judging.by_transcript`.

    format.py           parses a transcript into steps
    file.py             reads and rewrites the file, keeping its encoding
    finding.py          finds the transcripts under a folder
    matching.py         compares expected lines with output
    line_index.py       finds the lines of a long output that may be like an expected one
    diffs.py            shows how they differ
    answers.py          finds the line that answers a question
    updating.py         rewrites expected lines to match new output
    protocol.py         the marks that the shell prints for a replay to find
    connections.py      reaches the shell through a pseudo-terminal or pipes
    terminal_process.py starts a program on a pseudo-terminal
    warm_process.py     starts a shell there quickly, as a copy of fork_server.py
    driver.py           types a line and collects its output
    steps.py            replays one command, with its answers
    pictures.py         keeps the pictures that a transcript draws
    replay.py           replays a whole file, using all of the above
    results.py          the result of a replay
    plugin.py           the pytest option; pytest_items.py makes the tests
"""
