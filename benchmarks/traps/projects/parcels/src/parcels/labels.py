def address_line(postcode, town):
    return f"{postcode} {town.upper()}"
