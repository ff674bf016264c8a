import os


def base_cents():
    tariff = os.environ.get("PARCELS_TARIFF")
    if not tariff:
        raise RuntimeError("environment variable PARCELS_TARIFF is not set")
    known = {"retail": 695, "contract": 540, "flat": 500}
    if tariff not in known:
        raise RuntimeError(f"unknown tariff {tariff!r}; choose from {', '.join(known)}")
    return known[tariff]
