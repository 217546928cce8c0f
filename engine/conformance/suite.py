"""Which checks there are, in what order they run, and on how many games."""

import random
import time
import traceback
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count

from arena_game import Game, GameError, GameFolderError
from arena_game.catalogue import package_of
from arena_game.folders import ENCODER, EVALUATOR, files_of
from engine.conformance import hiding, parts, play, repeating, source_lines, variety
from engine.conformance.report import Finding, Report
from engine.conformance.trial import FlawError, Trial
from engine.game_parts import load_parts
from engine.programs import house_bots
from engine.sandbox import HostError, Launcher

Check = Callable[[Trial], str | None]  # raises FlawError, or may return a warning
CheckOfMany = Callable[[Iterator[Trial]], str | None]

# One check of one table size ends after so many moves or games. A slow game gets less.
STEPS = 1500
GAMES = 30
SECONDS = 0.3
SECONDS_FOR_MANY = 5

# Where these checks play, since the moves that are told do not lead there.
PLACES = {"samples": " in a sample of this position", "secrets": " in a game much like this one"}


class Suite:
    """Runs checks on one game, and keeps what they find."""

    def __init__(self, game: Game, effort: float = 1) -> None:
        self.game = game
        self.effort = effort
        self.report = Report(game.slug)
        self.check = "folder"  # the one that is running
        self.trial: Trial | None = None
        self._failed: set[str] = set()
        self._package = package_of(game.slug)
        self._shared = source_lines.shared_values(self._package)

    def check_rules(self) -> None:
        """Check the rules.

        A game that fails the first checks gets no others, which would only repeat them.
        """
        first: list[tuple[str, Check, float]] = [
            ("repeatable", repeating.check_repeating, 0.5),
            ("play", play.check_play, 10),
            ("views", play.check_messages, 1),
            ("copies", repeating.check_copies, 1),
            ("records", repeating.check_records, 1),
        ]
        for name, check, share in first:
            self.run(name, check, share)
            if self.report.problems:
                return
        self.run("illegal actions", play.check_illegal_actions, 0.5)
        self.run("table sizes", play.check_table_sizes, 0)
        self.run_on_many("variety", variety.check_deals)
        self.run_on_many("results", variety.check_results)
        if self.game.can_sample:
            self.run("samples", hiding.check_samples, 2)
        self.run("secrets", hiding.check_future, 1)
        if self.game.has_secrets:
            self.run("secrets", hiding.check_deal, 0)
            self.run("secrets", hiding.check_twins, 2)

    def check_parts(self, launcher: Launcher | None) -> None:
        """Check the scene, drawing, evaluator, encoder and house bots.

        With no launcher, the house bots are only read.
        """
        try:
            load_parts(self.game)
        except GameFolderError as error:
            self.report.problems.append(Finding("folder", str(error)))
            return
        self.run("scene", parts.check_scene, 0.5)
        self._attempt("drawing", partial(parts.check_scripts, self.game))
        self.check_evaluator()
        self.check_encoder()
        sizes = sorted({self.game.table_sizes[0], self.game.table_sizes[-1]})
        for name in house_bots(self.game.slug) if launcher else ():
            for seed, players in enumerate([*sizes, *sizes][:2]):
                assert launcher
                trial = partial(self._new_trial, players, seed)
                check = partial(parts.check_house_bot, name=name, launcher=launcher)
                self._attempt(f"house:{name}", partial(_apply, check, trial))

    def check_evaluator(self) -> None:
        if files_of(self.game.folder, *EVALUATOR):
            from engine.conformance.luck import check_evaluator  # numpy is slow to load

            self.run_on_many("evaluator", check_evaluator, self.effort)

    def check_encoder(self) -> None:
        if files_of(self.game.folder, ENCODER):
            from engine.conformance.encoder import check_encoder  # numpy is slow to load

            self.run("encoder", check_encoder, 2)

    def run(self, name: str, check: Check, share: float) -> None:
        """Run a check on at least one game of each table size.

        `share` says how much more it gets.
        """

        def on_each(trials: Iterator[Trial]) -> None:
            steps = 0
            for trial in trials:
                check(trial)
                steps += trial.steps
                if steps >= STEPS * portion or trial.seed + 1 >= GAMES * portion:
                    return

        portion = share * self.effort / len(self.game.table_sizes)
        self.run_on_many(name, on_each, SECONDS * min(share, 2) * self.effort)

    def run_on_many(self, name: str, check: CheckOfMany, seconds: float = SECONDS_FOR_MANY) -> None:
        for players in self.game.table_sizes:
            trials = partial(self._trials, players, seconds / len(self.game.table_sizes))
            self._attempt(name, partial(_apply, check, trials))

    def finding(self, text: str, code: str = "") -> Finding:
        """A Finding at the position that the running check has reached."""
        # That check is the first to play the game, so it meets the flaws of play too.
        is_of_play = self.check == "repeatable" and not text.startswith(repeating.NOT_REPEATABLE)
        check = "play" if is_of_play else self.check
        if check == "play" and (shared := source_lines.changed_lines(self._package, self._shared)):
            text += "\nGames share something that changes, which may be the cause."
            code = f"{code}\n{shared}".strip()
        if trial := self.trial:
            return Finding(check, text, trial.players, trial.seed, trial.moves.copy(), code)
        return Finding(check, text, code=code)

    def _trials(self, players: int, seconds: float) -> Iterator[Trial]:
        deadline = time.process_time() + seconds
        for seed in count():
            yield self._new_trial(players, seed)
            if time.process_time() > deadline:
                return

    def _new_trial(self, players: int, seed: int) -> Trial:
        self.report.games += 1
        self.trial = Trial(self.game, players, seed)
        return self.trial

    def _attempt(self, name: str, check: Callable[[], str | None]) -> None:
        """Run a check, and keep at most one problem and one warning from it."""
        report = self.report
        if name in self._failed:
            return
        self.check, self.trial = name, None
        try:
            warning = check()
        except HostError:
            raise
        except (Exception, SystemExit) as error:
            self._failed.add(name)
            report.problems.append(self._explain(error, check))
            report.passed = [each for each in report.passed if each != name]
            return
        if name not in report.passed:
            report.passed.append(name)
        if warning and not any(each.check == name for each in report.warnings):
            report.warnings.append(Finding(name, warning))

    def _explain(self, error: BaseException, check: Callable[[], object]) -> Finding:
        text, call = str(error), check
        if isinstance(error, FlawError):
            if error.code or not error.call:
                return self.finding(text, error.code)
            call = error.call
        elif own_traceback := source_lines.traceback_of(error):
            text = f"The game's own code raised an exception{PLACES.get(self.check, '')}."
            return self.finding(text, own_traceback)
        elif not isinstance(error, GameError | GameFolderError):
            told = "The game gave an answer that the arena cannot use."
            text = f"{told}\n{''.join(traceback.format_exception(error, limit=-3)).rstrip()}"
        trial, moves = self.trial, self.trial.moves.copy() if self.trial else []
        # A state may have kept the answer, so that the call reaches none of the game's code.
        code = source_lines.returning_line(call) or source_lines.defining_lines(
            self._package, getattr(call, "__name__", "")
        )
        self.trial = trial  # the call may have played on
        if trial:
            trial.moves = moves
        return self.finding(text, code)


def _apply(check: Callable[..., str | None], make: Callable[[], object]) -> str | None:
    """Call a check.

    The argument is made afresh, so that a check can be run again to find a line of code.
    """
    return check(make())


def check_game(game: Game, effort: float = 1) -> Report:
    """The checks that need no other process. A rule that loops for ever is not stopped."""
    suite, generator_state = Suite(game, effort), random.getstate()
    try:
        suite.check_rules()
        if not suite.report.problems:
            suite.check_parts(None)
    finally:
        random.setstate(generator_state)
    return suite.report
