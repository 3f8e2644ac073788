from starters.task_slots import AT_FIRST, FEWEST, MOST, TaskSlots


def test_a_round_of_slow_tasks_halves_the_slots_once_and_quick_ones_bring_them_back():
    slots = TaskSlots()
    for _ in range(50):
        slots.learn(taken_at=1, done_at=9)
    assert slots.limit == AT_FIRST / 2
    for round in range(1, 10):
        slots.learn(taken_at=10 * round, done_at=10 * round + 8)
    assert slots.limit == FEWEST
    for _ in range(5000):
        slots.learn(taken_at=200, done_at=200.1)
    assert slots.limit == MOST
