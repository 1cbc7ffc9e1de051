import sys

from benchmarks import accuracy, arrays, batches, classroom, files, growth, limits, pages

SECTIONS = {
    "fit": arrays.discriminant,
    "line": arrays.line,
    "reading": files.reading,
    "command": files.command_line,
    "browser": pages.repaint,
    "classroom": classroom.thirty_visitors,
    "growth": growth.ten_times_larger,
    "batches": batches.any_size,
    "limits": limits.refusals,
    "accuracy": accuracy.errors,
    "forest": accuracy.beside_a_forest,
}

if unknown := set(sys.argv[1:]) - SECTIONS.keys():
    sys.exit(f"No benchmark {', '.join(unknown)}. There are: {', '.join(SECTIONS)}.")
for name in sys.argv[1:] or SECTIONS:
    print(f"\n### {name}\n")
    for number, row in enumerate(SECTIONS[name]()):
        if number == 0:
            print(f"| {' | '.join(row)} |\n|{'---|' * len(row)}")
        print(f"| {' | '.join(row.values())} |", flush=True)
