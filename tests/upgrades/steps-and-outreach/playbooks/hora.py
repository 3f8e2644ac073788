def hora(values, key):
    return "10:00"
