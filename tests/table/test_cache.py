from nbrulex.table.cache import Cache


def test_keys_with_one_hash_keep_their_own_results():
    cache = Cache()
    assert hash(-1) == hash(-2)
    assert [cache.get(key, lambda key=key: key, 1) for key in (-1, -2)] == [-1, -2]
    assert cache.get(-1, lambda: "computed again", 1) == -1


def test_a_full_cache_starts_afresh():
    cache = Cache(most_bytes=2)
    for key in "abc":
        cache.get(key, str, 1)
    assert list(cache.kept) == ["c"]
