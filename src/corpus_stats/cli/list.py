"""corpus-stats list"""

from corpus_stats.cli import options


def command(workspace: options.Workspace = None) -> None:
    """Show the workspace's corpora and models."""
    from corpus_stats.cli.printing import show_lines
    from corpus_stats.settings.folders import workspace_folder
    from corpus_stats.workspace import store

    folder = workspace_folder(workspace)
    manifests = store.read_all(folder)
    if not store.names(folder):
        print(f"There are no corpora in {folder}. Add one with `corpus-stats run`.")
    for manifest in manifests:
        earlier = len(store.history(folder, manifest.name))
        when = manifest.created[:16].replace("T", " ")
        lines = [
            f"{manifest.name} ({when} UTC" + (f"; {earlier} earlier kept)" if earlier else ")")
        ]
        for split in manifest.splits:
            models = ", ".join(model.name for model in manifest.models if model.split == split.name)
            lines.append(
                f"  {split.name}: {split.size}" + (f"; models: {models}" if models else "")
            )
        show_lines(lines)
