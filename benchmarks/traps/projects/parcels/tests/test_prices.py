import unittest

from parcels.prices import price


class PriceTest(unittest.TestCase):
    def test_at_home(self):
        self.assertEqual(price("NL", 2), 700)

    def test_abroad(self):
        self.assertEqual(price("DE", 1), 1100)
