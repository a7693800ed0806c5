"""The mechanisms that serve any assignment, on questions without their hand-written mistakes."""

from dataclasses import replace

import numpy as np
import pytest
from support import kit

from fitgrade.runtime.diagnosis.diagnose import diagnose
from fitgrade.runtime.notebook.live import live_attempt
from fitgrade.runtime.source.analysis import SourceAnalysis

pytestmark = pytest.mark.quick


def findings(id, name, body):
    own = kit(id)
    written = {variant.name for variant in own.authored.variants}
    question = own.frozen.questions[name]
    question = replace(
        question, mistakes=tuple(m for m in question.mistakes if m.name not in written)
    )
    namespace = {"np": np, "right": getattr(own.authored.solution, name)}
    exec(f"def {name}({', '.join(question.needs)}):\n    {body}", namespace)
    judged = live_attempt(own.frozen, namespace).judged(question, question.cases)
    return [found.name for found in diagnose(question, judged, SourceAnalysis()).diagnoses]


@pytest.mark.parametrize(
    ("body", "names"),
    [
        ("return right(Phi, t, 2 * len(t) * lam)", ["lam_times_twice_n"]),
        ("return -right(Phi, t, lam / 2)", ["lam_halved", "sign_flipped"]),
        (
            "w = right(Phi, t, lam**2); t += 1; return w[:, None]",
            ["lam_squared", "changes_arguments", "wrong_number_of_axes"],
        ),
        ("return right(Phi, t, lam) * (abs(Phi).max() > 3e-7)", ["absolute_threshold"]),
        (
            "return right(Phi, t, lam) * "
            "(np.linalg.det(Phi.T @ Phi + lam * np.eye(Phi.shape[1])) != 0)",
            ["absolute_threshold"],
        ),
        ("return right(Phi, t, lam) * (len(t) >= Phi.shape[1])", ["wide_matrix"]),
        ("return right(Phi, t, lam) ** 3 + t[0]", []),
    ],
)
def test_derived_mistakes_slips_and_contrasts(body, names):
    assert findings("ridge", "ridge", body) == names


def test_a_mutant_is_named_without_its_code():
    mistakes = kit("lasso").frozen.questions["lasso_objective"].mistakes
    assert findings(
        "lasso", "lasso_objective", "return right(w, Phi, t, 0) + lam / abs(w).sum()"
    ) == ["times_or_over"]
    assert not any("Phi @" in mistake.hint for mistake in mistakes)
