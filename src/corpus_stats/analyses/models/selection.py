"""Which models a page speaks of."""

from corpus_stats.workspace.views import Views


def users_models(views: Views) -> dict[str, list[str]]:
    """The user's models by split, most first."""
    by_split: dict[str, list[str]] = {}
    for model in views.manifest.models:
        if model.origin != "baseline":
            by_split.setdefault(model.split, []).append(model.name)
    return dict(sorted(by_split.items(), key=lambda item: -len(item[1])))


def model_splits(views: Views) -> dict[str, list[str]]:
    """Those or, with none, two baselines on a held-out split."""
    manifest = views.manifest
    if (own := users_models(views)) or not manifest.models:
        return own
    splits = sorted({model.split for model in manifest.models})
    split = max(splits, key=lambda name: (name == "test", name != manifest.training_split))
    shown = ("hypothesis_only", "all_cues")
    return {split: [m.name for m in manifest.models if m.split == split and m.name in shown][::-1]}


def title_of(views: Views, split: str) -> str:
    """Sections of one title become one."""
    ours = all(model.origin == "baseline" for model in views.manifest.models)
    title = "Our baselines" if ours else "Models"
    return f"{title} on {split}" if views.manifest.splits[1:] else title
