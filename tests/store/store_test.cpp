#include <gtest/gtest.h>

#include <random>
#include <set>
#include <thread>

#include "base/shared_tables.hpp"
#include "search/visited_set.hpp"

// These use std::thread alone, because ThreadSanitizer gives false alarms inside TBB.
namespace hypersafe::search {
namespace {

using Keys = std::vector<std::vector<Word>>;

KeyLayout layout_of(const std::vector<unsigned>& fields) {
  KeyLayout layout;
  for (const unsigned bits : fields) layout.add(low_mask(bits));
  return layout;
}

Keys random_keys(const KeyLayout& layout, std::size_t count) {
  std::mt19937_64 random(layout.last_in(0));
  Keys keys(count, std::vector<Word>(layout.words()));
  for (std::vector<Word>& key : std::span(keys).subspan(1)) {
    for (std::size_t field = 0; field < layout.size(); ++field)
      layout[field].put(key.data(), random() & layout[field].last());
  }
  return keys;
}

Keys insert_all(VisitedSet& visited, const Keys& keys, std::size_t first) {
  constexpr std::size_t kBatch = 500;
  const std::size_t words = keys[0].size();
  Keys fresh;
  for (std::size_t done = 0; done < keys.size(); done += kBatch) {
    std::vector<Word> batch;
    for (std::size_t i = done; i < done + kBatch; ++i)
      batch.insert(batch.end(), keys[(first + i) % keys.size()].begin(), keys[(first + i) % keys.size()].end());
    const std::size_t count = visited.insert(batch.data(), kBatch);
    for (std::size_t i = 0; i < count; ++i) fresh.emplace_back(&batch[i * words], &batch[i * words] + words);
  }
  return fresh;
}

TEST(Store, EachKeyIsNewToExactlyOneThreadWhileItGrows) {
  const Budget budget({}, SIZE_MAX);
  for (const std::vector<unsigned>& fields : {std::vector{16U}, {27U}, {34U}, {64U}, {60U, 9U}, {64U, 64U, 3U}}) {
    const KeyLayout layout = layout_of(fields);
    const Keys keys = random_keys(layout, 60'000);
    VisitedSet visited(layout, budget);
    std::array<Keys, 4> fresh;
    {
      std::vector<std::jthread> threads;
      for (std::size_t i = 0; i < fresh.size(); ++i)
        threads.emplace_back([&, i] { fresh[i] = insert_all(visited, keys, i / 2 * 777); });
    }
    std::multiset<std::vector<Word>> all;
    for (const Keys& own : fresh) all.insert(own.begin(), own.end());
    const std::set distinct(keys.begin(), keys.end());
    EXPECT_TRUE(std::equal(all.begin(), all.end(), distinct.begin(), distinct.end())) << fields[0];
    EXPECT_EQ(visited.size(), distinct.size());
  }
}

TEST(Store, ATableOfManyChunksLosesNoKeyAsItGrows) {
  const Budget budget({}, SIZE_MAX);
  VisitedSet visited(layout_of({40}), budget);
  const auto insert_half = [&](Word parity) {
    for (Word first = parity * 1000; first < 1'000'000; first += 2000) {
      std::array<Word, 1000> batch{};
      for (Word i = 0; i < batch.size(); ++i) batch[i] = (first + i) * 1'000'003;
      visited.insert(batch.data(), batch.size());
    }
  };
  for (int round = 0; round < 2; ++round) {
    const std::jthread other(insert_half, 1);
    insert_half(0);
  }
  EXPECT_EQ(visited.size(), 1'000'000U);
}

TEST(Store, WideningKeepsEveryKey) {
  const Budget budget({}, SIZE_MAX);
  KeyLayout layout = layout_of({9, 9});
  Keys keys = random_keys(layout, 20'000);
  VisitedSet visited(layout, budget);
  insert_all(visited, keys, 0);
  for (const unsigned bits : {15U, 30U, 40U}) {
    const KeyLayout wider = layout_of({bits, bits});
    visited.convert(wider);
    for (std::vector<Word>& key : keys) {
      const std::vector<Word> narrow = std::exchange(key, std::vector<Word>(wider.words()));
      wider.convert(layout, narrow.data(), key.data());
    }
    layout = wider;
    EXPECT_TRUE(insert_all(visited, keys, 0).empty()) << bits;
  }
}

TEST(Store, FieldsOfAnyRadixKeepTheirValues) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 2000; ++round) {
    KeyLayout layout;
    std::vector<Word> values;
    for (int field = 0; field < 5; ++field) {
      const Word last = random() % 4 == 0 ? low_mask(random() % 65) : random() >> (random() % 64);
      layout.add(last);
      values.push_back(random() % 2 == 0 ? last : random() & last);
    }
    std::vector<Word> key(layout.words());
    for (std::size_t field = 0; field < values.size(); ++field) layout[field].put(key.data(), values[field]);
    for (std::size_t field = 0; field < values.size(); ++field) {
      ASSERT_EQ(layout[field].get(key.data()), values[field]);
      std::uint32_t low_half = 0;
      layout[field].get_all(key.data(), layout.words(), 1, &low_half);
      ASSERT_EQ(low_half, static_cast<std::uint32_t>(values[field]));
    }
  }
}

TEST(Store, EachKeyHasAPlaceOfItsOwn) {
  const Budget budget({}, SIZE_MAX);
  for (const std::vector<unsigned>& fields : {std::vector{18U}, {34U}, {64U}, {60U, 9U}}) {
    const KeyLayout layout = layout_of(fields);
    const Keys keys = random_keys(layout, 40'000);
    const Keys stored(keys.begin(), keys.begin() + 20'000);
    VisitedSet visited(layout, budget);
    insert_all(visited, stored, 0);
    const std::size_t count = visited.store().assign_places();
    const std::set distinct(stored.begin(), stored.end());
    std::set<std::size_t> places;
    for (const std::vector<Word>& key : keys) {
      std::size_t place = 0;
      visited.store().locate(key.data(), 1, &place);
      ASSERT_TRUE(distinct.contains(key) ? place < count : place == Store::kAbsent) << fields[0];
      places.insert(place);
    }
    EXPECT_EQ(places.size(), distinct.size() + 1);
  }
}

TEST(Store, ThreadsAgreeOnTheNumberOfASequence) {
  constexpr std::uint32_t kSequences = 30'000;
  SharedInterner interner;
  const auto sequence_of = [](std::uint32_t i) { return std::vector(1 + i % 7, i); };
  std::array<std::vector<std::uint32_t>, 4> numbers;
  {
    std::vector<std::jthread> threads;
    for (std::vector<std::uint32_t>& own : numbers) {
      threads.emplace_back([&] {
        for (std::uint32_t i = 0; i < kSequences; ++i) own.push_back(interner.intern(sequence_of(i)));
      });
    }
  }
  ASSERT_EQ(interner.size(), kSequences);
  for (const std::vector<std::uint32_t>& own : numbers) EXPECT_EQ(own, numbers[0]);
  for (std::uint32_t i = 0; i < kSequences; ++i)
    ASSERT_TRUE(std::ranges::equal(interner[numbers[0][i]], sequence_of(i)));
}

}  // namespace
}  // namespace hypersafe::search
