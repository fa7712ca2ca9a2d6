#include <gtest/gtest.h>

#include <random>
#include <set>
#include <thread>

#include "base/shared_tables.hpp"
#include "search/quotient_table.hpp"
#include "search/visited_set.hpp"

// These use std::thread alone, because ThreadSanitizer gives false alarms inside TBB.
namespace hypersafe::search {
namespace {

using Keys = std::vector<std::vector<Word>>;

const std::vector kTiled{18U, 18U, 1U};

KeyLayout layout_of(const std::vector<unsigned>& fields) {
  KeyLayout layout;
  for (const unsigned bits : fields) layout.add(bits);
  return layout;
}

Keys random_keys(const KeyLayout& layout, std::size_t count) {
  std::mt19937_64 random(layout.bits_in(0));
  Keys keys(count, std::vector<Word>(layout.words()));
  for (std::vector<Word>& key : std::span(keys).subspan(1)) {
    for (std::size_t field = 0; field < layout.size(); ++field)
      layout[field].put(key.data(), random() & layout[field].last());
  }
  return keys;
}

/// Pairs of close values, in a layout with three fields.
Keys clustered_keys(const KeyLayout& layout, std::size_t count) {
  Keys keys = random_keys(layout, count);
  for (std::size_t i = 0; i < count; ++i) {
    const Word low_bits = layout[0].scale() * 7 + layout[1].scale() * 3;
    keys[i][0] = (keys[i / 50 * 50][0] & ~low_bits) | (keys[i][0] & low_bits);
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
  for (const std::vector<unsigned>& fields :
       {std::vector{16U}, {27U}, {34U}, {64U}, {60U, 9U}, {64U, 64U, 3U}, kTiled}) {
    const KeyLayout layout = layout_of(fields);
    const Keys keys = fields == kTiled ? clustered_keys(layout, 230'000) : random_keys(layout, 60'000);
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
    EXPECT_EQ(visited.prefers_neighbours(), fields == kTiled);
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

TEST(Store, TablesOfEverySizeHandOnTheirKeys) {
  const Keys keys = random_keys(layout_of({38}), 10'000);
  std::set<Word> distinct;
  auto table = std::make_unique<QuotientTable<std::uint32_t>>(38, 1 << 16);
  for (std::vector<Word> key : keys)
    ASSERT_EQ(table->insert(key.data(), 1, true).fresh, distinct.insert(key[0]).second);
  for (const std::size_t slots : {3 << 16, 1 << 18, 3 << 18, 3 << 19, 1 << 21}) {
    auto larger = std::make_unique<QuotientTable<std::uint32_t>>(38, slots);
    for (std::size_t chunk = 0; chunk < table->chunks(); ++chunk) ASSERT_TRUE(table->move_chunk_to(chunk, *larger));
    table = std::move(larger);
    std::vector<Word> listed;
    table->list_start(SIZE_MAX / 2, listed);
    EXPECT_EQ(std::set(listed.begin(), listed.end()), distinct) << slots;
    for (Word key : distinct) ASSERT_EQ(table->insert(&key, 1, false).fresh, 0U) << slots;
  }
}

TEST(Store, TilesOutliveGrowthAndWidening) {
  const Budget budget({}, SIZE_MAX);
  const KeyLayout layout = layout_of(kTiled);
  const KeyLayout wider = layout_of({19, 19, 2});
  Keys keys = clustered_keys(layout, 200'000);
  VisitedSet visited(layout, budget);
  const std::size_t distinct = insert_all(visited, keys, 0).size();
  visited.reserve(4'000'000, visited.density());
  visited.start_converting(wider);
  visited.finish_move();
  for (std::vector<Word>& key : keys) wider.convert(layout, std::vector(key), key.data());
  EXPECT_TRUE(visited.prefers_neighbours());
  EXPECT_TRUE(insert_all(visited, keys, 0).empty());
  std::size_t listed = 0;
  visited.for_each_batch([&](std::span<Word> batch) { listed += batch.size(); });
  EXPECT_EQ(listed, distinct);
}

TEST(Store, WideningKeepsEveryKey) {
  const Budget budget({}, SIZE_MAX);
  KeyLayout layout = layout_of({9, 9});
  Keys keys = random_keys(layout, 20'000);
  VisitedSet visited(layout, budget);
  insert_all(visited, keys, 0);
  for (const unsigned bits : {15U, 30U, 40U}) {
    const KeyLayout wider = layout_of({bits, bits});
    visited.start_converting(wider);
    visited.finish_move();
    for (std::vector<Word>& key : keys) {
      const std::vector<Word> narrow = std::exchange(key, std::vector<Word>(wider.words()));
      wider.convert(layout, narrow, key.data());
    }
    layout = wider;
    EXPECT_TRUE(insert_all(visited, keys, 0).empty()) << bits;
  }
}

/// All keys that the extents allow, ascending.
void list_keys(const KeyLayout& layout, std::size_t fields, Word key, Word least, std::vector<Word>& keys) {
  if (fields == 0) return keys.push_back(key);
  const KeyLayout::Extent extent = layout.extent(fields - 1);
  for (Word value = least; value <= extent.last; ++value)
    list_keys(layout, fields - 1, key + value * layout[fields - 1].scale(), extent.is_sorted ? value : 0, keys);
}

TEST(Store, RanksNumberTheKeysThatCanOccurInOrder) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 200; ++round) {
    KeyLayout layout;
    for (Word last = 0; layout.size() < 5;) {
      const bool is_sorted = layout.size() != 0 && random() % 3 != 0;
      if (!is_sorted) last = random() % 7;
      layout.add(6, {last, is_sorted});
    }
    std::vector<Word> keys;
    list_keys(layout, layout.size(), 0, 0, keys);
    const Ranking ranking(layout);
    ASSERT_EQ(ranking.size(), keys.size());
    std::vector<Word> ranks(keys.size());
    ranking.rank(keys.data(), keys.size(), ranks.data());
    std::vector<Word> bitmap(keys.size() / 64 + 1);
    std::vector<Word> chosen;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      ASSERT_EQ(ranks[i], i);
      if (random() % 3 != 0) continue;
      bitmap[i / 64] |= Word{1} << i % 64;
      chosen.push_back(keys[i]);
    }
    keys.resize(ranking.list(bitmap, 0, keys.data()) - keys.data());
    ASSERT_EQ(keys, chosen);
  }
}

TEST(Store, KeysOutliveTheNewsThatFewerValuesOccur) {
  const Budget budget({}, SIZE_MAX);
  for (const unsigned bits : {14U, 15U, 20U}) {
    const auto layout_up_to = [&](Word last) {
      KeyLayout layout;
      for (const bool is_sorted : {false, true}) layout.add(bits, {last, is_sorted});
      return layout;
    };
    Keys keys = random_keys(layout_of({12, 12}), 20'000);
    for (std::vector<Word>& key : keys) {
      const auto [low, high] = std::minmax({key[0] >> 12, key[0] & low_mask(12)});
      key[0] = low << bits | high;
    }
    VisitedSet visited(layout_up_to(low_mask(bits)), budget);
    const std::size_t distinct = insert_all(visited, keys, 0).size();
    visited.start_converting(layout_up_to(5000));
    visited.finish_move();
    visited.reserve(1'000'000);
    EXPECT_EQ(visited.bitmap().size(), 5001 * 5002 / 2 / 64 + 1);
    EXPECT_TRUE(insert_all(visited, keys, 0).empty());
    EXPECT_EQ(distinct, std::set(keys.begin(), keys.end()).size());
  }
}

TEST(Store, EachKeyHasAPlaceOfItsOwn) {
  const Budget budget({}, SIZE_MAX);
  for (const std::vector<unsigned>& fields : {std::vector{18U}, {34U}, {64U}, {60U, 9U}, kTiled}) {
    const KeyLayout layout = layout_of(fields);
    const Keys keys = fields == kTiled ? clustered_keys(layout, 250'000) : random_keys(layout, 40'000);
    const Keys stored(keys.begin(), keys.end() - 20'000);
    VisitedSet visited(layout, budget);
    insert_all(visited, stored, 0);
    EXPECT_EQ(visited.prefers_neighbours(), fields == kTiled);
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
    threads.reserve(numbers.size());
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
