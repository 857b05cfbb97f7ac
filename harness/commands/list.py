"""`signoff list`"""

from signoff.fixtures.cache import cache_folder, stored_instances
from signoff.harness.lookup import built_in_scenarios


def list_scenarios() -> None:
    """Show the scenarios, and the instances in the cache."""
    print("Scenarios")
    for folder in built_in_scenarios():
        print(f"  {folder.name}  {folder.summary()}")
    print(f"\nInstances in {cache_folder()}")
    rows = sorted(
        (record.scenario, record.salt_hash, record.size, record.seed, instance.path.name)
        for instance in stored_instances()
        for record in [instance.record()]
    )
    for scenario, salt, size, seed, digest in rows:
        print(f"  {scenario}  seed {seed:<3} {size:<5}  {digest}" + (salt and f"  salt {salt}"))
    if not rows:
        print("  None yet. An instance is built on first use.")
