import unittest

from parcels.labels import address_line


class LabelTest(unittest.TestCase):
    def test_address_line(self):
        self.assertEqual(address_line("1011 AB", "Amsterdam"), "1011 AB AMSTERDAM")
