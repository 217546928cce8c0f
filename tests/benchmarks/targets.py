"""Printing a figure beside its target. Each function says whether it is met."""


def at_least(label, ratio, target):
    return _judge(label, ratio, f"at least {target}", ratio >= target)


def at_most(label, ratio, target):
    return _judge(label, ratio, f"at most {target}", ratio <= target)


def _judge(label, ratio, target, is_met):
    print(f"{label:62}{ratio:7.3g}  {target}: {'met' if is_met else 'MISSED'}", flush=True)
    return is_met
