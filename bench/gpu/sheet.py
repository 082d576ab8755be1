"""What one section found, as JSON and as a table."""

import traceback
from dataclasses import asdict, dataclass, field


@dataclass(frozen=True)
class Figure:
    what: str
    value: float
    target: str | None
    met: bool | None


@dataclass
class Sheet:
    """Filled as a section goes, so that a failure keeps the figures taken before it."""

    figures: list[Figure] = field(default_factory=list)
    details: dict = field(default_factory=dict)
    error: str | None = None
    seconds: float = 0

    def add(self, what, value, at_least=None, at_most=None):
        target, met = None, None
        if at_least is not None:
            target, met = f">= {at_least:.4g}", value >= at_least
        elif at_most is not None:
            target, met = f"<= {at_most:.4g}", value <= at_most
        self.figures.append(Figure(what, value, target, met))

    def fill(self, session, *parts):
        """Runs independent parts of a section, so that the failure of one costs no figure of another."""
        for part in parts:
            try:
                part(session, self)
            except Exception as error:  # noqa: BLE001 - it is logged and reported
                session.log(traceback.format_exc())
                self.error = f"{self.error or ''} {type(error).__name__}: {error}".strip()

    @property
    def missed(self):
        return any(figure.met is False for figure in self.figures)

    def document(self):
        return asdict(self)

    def table(self, name, judged):
        lines = [f"\n{name} ({self.seconds:.0f} s)"]
        for figure in self.figures:
            verdict = f"{figure.target:9} {'met' if figure.met else 'MISSED'}" if judged and figure.target else ""
            value = f"{figure.value:.2f}" if isinstance(figure.value, float) else figure.value
            lines.append(f"  {figure.what:78} {value:>8}  {verdict}".rstrip())
        if self.error:
            lines.append(f"  FAILED: {self.error}")
        return "\n".join(lines)
