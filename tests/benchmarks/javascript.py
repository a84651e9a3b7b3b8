"""What a JavaScript step costs beyond the same step in Jitterbit Script."""

from time import process_time

from pytest_jitterbit import Harmony

RUNS = 100
STEPS = {
    "sum": ("$total = $price * 2", "var $total = $price * 2"),
    "text and log": (
        'WriteToOperationLog(ToUpper(Split($skus, ",")[1]))',
        "WriteToOperationLog($skus.split(',')[1].toUpperCase())",
    ),
    "date": ("$year = Int(FormatDate(Now(), 'yyyy'))", "var $year = new Date().getFullYear()"),
    "pattern": ('$clean = RegExReplace($skus, "[^a-z]", "")', "var $clean = $skus.replace(/[^a-z]/g, '')"),
    "1,000 passes": (
        "$total = 0; i = 0; While(i < 1000, $total += i; i++)",
        "var $total = 0; for (var i = 0; i < 1000; i++) $total += i",
    ),
}


def milliseconds(script):
    """The best of several batches, after a run that compiles the script."""
    with Harmony() as harmony:
        harmony.project.operation("Main", script)

        def timed(runs):
            start = process_time()
            for _ in range(runs):
                assert harmony.run("Main", {"price": 4, "skus": "a-1,b-2"})["Main"].status.succeeded
            return (process_time() - start) / runs * 1000

        timed(1)
        return min(timed(RUNS) for _ in range(5))


if __name__ == "__main__":
    print(f"{'ms a run':<14}{'Script':>8}{'JavaScript':>12}{'more':>8}")
    for name, (script, javascript) in STEPS.items():
        plain, embedded = milliseconds(script), milliseconds(f"<javascript>{javascript}</javascript>")
        print(f"{name:<14}{plain:>8.2f}{embedded:>12.2f}{embedded - plain:>8.2f}")
