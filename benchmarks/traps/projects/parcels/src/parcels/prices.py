from parcels._zones import ZONES  # made by tablegen
from parcels.settings import base_cents


def price(country, kilos):
    """In cents."""
    return base_cents() * ZONES[country].number + 100 * kilos
