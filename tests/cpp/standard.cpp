// What is C++'s own: typed options, ownership, callbacks and exceptions. It writes into the current
// folder.
#include <algorithm>
#include <atomic>
#include <filesystem>
#include <fstream>
#include <thread>

#include "check.hpp"

constexpr int n = 30;

static pcgm::Solver reversed(const pcgm::Options &options = {}) {
  pcgm::Matrix<> a(n, n), b(n, n);
  reversed_pair(n, a.values.data(), b.values.data());
  pcgm::Solver solver(options);
  solver.set_affinities(a, b);
  return solver;
}

static pcgm::Options endless() {
  pcgm::Options options;
  options.starts = 10000000;
  return options;
}

static bool has_answer(const pcgm::Progress &progress) {
  return progress.stage == "matching" && progress.fraction > 0;
}

template <class T> static void check_kind(const T &, const std::string &) {}

template <class T> static void check_kind(const std::optional<T> &, const std::string &takes) {
  if constexpr (std::is_enum_v<T>) {
    std::string list;
    for (const char *name : pcgm::names(T{})) list += std::string(", ") + name;
    CHECK(takes == "one of auto" + list || takes == "one of " + list.substr(2));
  }
}

static void options_are_the_librarys() {
  std::map<std::string, std::string> takes;
  for (std::size_t index = 0; index < pcgm_option_count(); ++index) {
    pcgm_option option{sizeof option, nullptr, nullptr, nullptr, nullptr};
    OK(pcgm_describe_option(index, &option));
    takes[option.name] = option.takes;
  }
  const pcgm::Options options;
  pcgm::for_each_option(options, [&](const char *name, const auto &option) {
    check_kind(option, takes.at(name));
    takes.erase(name);
  });
  CHECK(takes.empty());
}

static void standard_containers_serve_as_matrices() {
  std::vector<std::array<short, 7>> rows(5);
  float by_columns[7][5];
  for (int k = 0; k < 35; ++k) {
    rows[static_cast<std::size_t>(k / 7)][static_cast<std::size_t>(k % 7)] =
        static_cast<short>(cost(k / 7, k % 7));
    by_columns[k % 7][k / 7] = static_cast<float>(cost(k / 7, k % 7));
  }
  CHECK(is_costs(rows) && is_costs({&by_columns[0][0], 5, 7, 1, 5}));
  const pcgm::MatrixView kept = decltype(rows)(rows);
  rows.clear();
  CHECK(is_costs(kept));

  const double one = 1;
  const pcgm::MatrixView huge(&one, 10000000, 10000000, 0, 0);
  CHECK(refuses(PCGM_OUT_OF_MEMORY, "needs 3.2 PB", [&] { pcgm::match_graphs(huge, huge); }));
}

static void a_solver_moves_and_is_reused() {
  static_assert(!std::is_copy_constructible_v<pcgm::Solver>);
  pcgm::Solver first = reversed();
  pcgm::Solver second = std::move(first);
  CHECK(refuses(PCGM_INVALID, "solver is null", [&] { first.solve(); }));
  const pcgm::Match best = second.solve();
  CHECK(is_reversal(best.map.data(), n) && best.stop_reason == pcgm::StopReason::converged);
  second.set_start({0, 1});
  CHECK(refuses(PCGM_INVALID, "start has 2 entries", [&] { second.frank_wolfe(); }));
  second.set_start(best.map);
  CHECK(second.concave_search().map == best.map);
}

static void a_callback_stops_a_job_or_throws() {
  struct Mine {};
  pcgm::Options options = endless();
  options.progress = [](const pcgm::Progress &progress) {
    if (has_answer(progress)) throw Mine();
  };
  pcgm::Solver solver = reversed(options);
  try {
    solver.solve();
    CHECK(false);
  } catch (const Mine &) {
  }
  options.progress = [](const pcgm::Progress &progress) { return !has_answer(progress); };
  solver.set_options(options);
  CHECK(solver.solve().stop_reason == pcgm::StopReason::cancelled);
  solver.set_options({});
  CHECK(is_reversal(solver.solve().map.data(), n));
}

static void another_thread_cancels() {
  std::atomic<bool> under_way{false};
  pcgm::Options options = endless();
  options.progress = [&](const pcgm::Progress &progress) { under_way = has_answer(progress); };
  pcgm::Solver solver = reversed(options);
  std::thread other([&] {
    while (!under_way) std::this_thread::yield();
    solver.cancel();
  });
  CHECK(solver.solve().stop_reason == pcgm::StopReason::cancelled);
  other.join();
}

static void shapes_are_prepared_written_and_collected() {
  const pcgm::Creature pair = pcgm::creature(1400);
  const pcgm::PreparedShape target(pair.target);
  CHECK(target.report().at("flipped_faces") == 0);
  CHECK(match_shapes(pair.source, target).map == match_shapes(pair.source, pair.target).map);

  write_ply("a.ply", pair.source, pcgm::Matrix<>(pair.source.vertices.size(), 3));
  const pcgm::Mesh read = pcgm::read_mesh("a.ply");
  CHECK(read.vertices == pair.source.vertices && read.faces == pair.source.faces);

  const std::vector<pcgm::Mesh> all{pair.source, pair.target, {pair.source.vertices, {}}};
  const pcgm::Study study{match_pairs(all, {{0, 2}}), "study", {{"a"}, {"b", "g", 1}, {"c"}}};
  const pcgm::Collection merged = match_collection(all, {}, study);
  CHECK(merged.computed == 2 && std::filesystem::exists("study/embedding.svg"));
  CHECK(merged.dissimilarity.values == match_collection(all).dissimilarity.values);
}

static void a_part_is_noticed() {
  const pcgm::Mesh whole = pcgm::creature(1400).source;
  pcgm::Mesh front{whole.vertices, {}};
  for (const auto& face : whole.faces) {
    if (whole.vertices[face[0]][0] > 0.7) front.faces.push_back(face);
  }
  const pcgm::ShapeMatch match = match_shapes(whole, front);
  CHECK(match.part == pcgm::Part::target && match.overlap > 0.3 && match.overlap < 0.7);
  for (std::size_t vertex = 0; vertex < whole.vertices.size(); ++vertex) {
    const double along = whole.vertices[vertex][0];
    CHECK((along > 0.4 && along < 1.0) || (match.map[vertex] == -1) == (along < 0.7));
  }
}

static void data_are_carried_and_written() {
  const pcgm::Creature pair = pcgm::creature(1400);
  const pcgm::ShapeMatch match = match_shapes(pair.source, pair.target);
  const auto back = pcgm::Direction::reverse;
  CHECK(std::abs(match.carry(pair.target.vertices)(9, 1) - match.images[9][1]) < 1e-9);
  CHECK(match.carry(pair.source.vertices, back).rows == pair.target.vertices.size());
  CHECK(refuses(PCGM_INVALID, "in reverse", [&] { match.carry(pair.source.vertices); }));

  std::vector<int> numbers;
  std::vector<std::string> names;
  std::vector<std::array<double, 2>> flat;
  for (const auto &vertex : pair.target.vertices) {
    numbers.push_back(static_cast<int>(numbers.size()));
    names.push_back(std::to_string(names.size()));
    flat.push_back({vertex[0], vertex[1]});
  }
  const pcgm::Matrix<> nearest = match.carry(numbers);
  CHECK(std::equal(match.map.begin(), match.map.end(), nearest.values.begin()));
  CHECK(match.carry(numbers, pcgm::Direction::forward, true).values != nearest.values);
  CHECK(match.carry_labels(names, "none").at(9) == std::to_string(match.map[9]));
  CHECK(refuses(PCGM_INVALID, "source vertex", [&] { match.carry_labels(names, "", back); }));

  const std::vector<pcgm::FaceUv> uv = match.carry_uv(flat);
  const auto corner = static_cast<std::size_t>(pair.source.faces[9][2]);
  CHECK(std::abs(uv.at(9)[5] - match.images[corner][1]) < 1e-9);
  write_mesh("a.obj", pair.source, {}, uv, "skin.png");
  pcgm::Appearance look;
  const auto [vertices, faces] = pcgm::read_mesh("a.obj", look);
  CHECK(vertices == pair.source.vertices && faces == pair.source.faces);
  CHECK(look.uv == uv && look.colours.empty());
  CHECK(std::filesystem::path(look.texture).filename() == "skin.png");
  CHECK(refuses(PCGM_INVALID, "cannot hold", [&] { write_mesh("a.stl", pair.source, {}, uv); }));
}

static void landmarks_are_carried_and_stored() {
  const pcgm::Creature pair = pcgm::creature(1400);
  const std::vector<std::array<double, 3>> points{pair.source.vertices[5], pair.source.vertices[900]};
  pcgm::write_landmarks("a.fcsv", points, {"first", "second"});
  const pcgm::Landmarks read = pcgm::read_landmarks("a.fcsv");
  CHECK(read.points == points && read.labels.at(1) == "second");

  const pcgm::ShapeMatch match = match_shapes(pair.source, pair.target);
  CHECK(std::abs(match.transfer(points).at(1)[0] - match.images[900][0]) < 1e-9);
  const auto found = pcgm::transfer_landmarks({{pair.source, points}}, pair.target);
  CHECK(found.bent.at(0) && std::abs(found.points.at(1)[0] - match.images[900][0]) < 1e-9);

  write_ply("a.ply", pair.source, pcgm::Matrix<>(pair.source.vertices.size(), 3));
  const auto batch = pcgm::transfer_files({{"a.ply", "a.fcsv"}}, {"gone.ply", "a.ply"}, "placed");
  CHECK(batch.computed == 1 && !batch.errors.at(0).empty() && batch.errors.at(1).empty());
  CHECK(std::abs(batch.points.values.at(9) - points[1][0]) < 1e-3);
  CHECK(batch.confidence.values.at(2) > 0.9 && !batch.mirror_fits_better.at(1));

  CHECK(batch.notices.empty() && pcgm::write_landmarks("placed/a.mrk.json", points).empty());
  const auto again =
      pcgm::transfer_files({{"a.ply", "a.fcsv"}, {"a.ply", "a.fcsv"}}, {"a.ply"}, "placed");
  CHECK(again.notices.size() == 1 && pcgm::read_landmarks("placed/a.mrk.json").labels[0] == "1");
  std::ofstream("mean_shape.ply") << "scanned";
  CHECK(write_ply("mean_shape.ply", pair.source).at(0).find(".1.bak") != std::string::npos);
  const pcgm::Study study{{}, ".", {}, {}, {"mean_shape.ply"}};
  CHECK(refuses(PCGM_INVALID, "is an input", [&] { pcgm::match_collection({pair.source}, {}, study); }));
}

static void weighted_nodes_are_coupled() {
  const std::vector<std::vector<double>> lines = {{0, 0, 1, 4}, {4, 1, 0}};
  const std::vector<std::vector<double>> weights = {{1, 1, 1, 1}, {1, 1, 2}};
  pcgm::Options options;
  options.metric = pcgm::Metric::euclidean;
  CHECK(pcgm::distance_matrix(lines, options)(0, 1) > 0.1);
  CHECK(pcgm::distance_matrix(lines, options, weights)(1, 0) < 1e-12);
  options.target_weights = weights[1];
  const pcgm::Coupling found = pcgm::gromov_wasserstein(lines[0], lines[1], options);
  CHECK(found.map == std::vector<pcgm::Index>({2, 2, 1, 0}) && found.coupling()(3, 0) == 0.25);
  CHECK(found.project(lines[1]).values == lines[0]);
  CHECK(found.project(lines[0], pcgm::Direction::reverse).values == lines[1]);
  CHECK(refuses(PCGM_INVALID, "target_weights", [&] { pcgm::distance_matrix(lines, options); }));
}

static void labelled_graphs_are_edited() {
  const double chain[] = {0, 1, 0, 1, 0, 2, 0, 2, 0}, pair[] = {0, 2, 2, 0};
  const std::vector<pcgm::MatrixView> graphs = {{chain, 3, 3}, {pair, 2, 2}};
  const std::vector<std::vector<int>> labels = {{7, 6, 8}, {16, 6}};
  const std::vector<double> costs = {1, 2, 1, 4};
  pcgm::Options options;
  options.edit_costs = costs, options.job = pcgm::PairJob::edit_distance;
  CHECK(pcgm::distance_matrix(graphs, options, labels)(0, 1) == 7);
  options.job.reset(), options.source_labels = labels[0], options.target_labels = labels[1];
  const pcgm::EditPath found = pcgm::edit_distance(graphs[0], graphs[1], options);
  CHECK(found.optimal && found.lower_bound == 7 && found.edits.size() == 3);
  CHECK(found.edits[0].kind == pcgm::EditKind::delete_edge && found.edits[0].cost == 4);
  CHECK(found.edits[2].kind == pcgm::EditKind::substitute_node);
  CHECK(found.edits[2].source[0] == 2 && found.edits[2].target[0] == 0);
  CHECK(pcgm::common_subgraph(graphs[0], graphs[0]).edits.empty());
}

static void many_inputs_are_labelled_and_aligned() {
  std::vector<std::vector<std::array<double, 2>>> sets(3);
  for (int k = 1; k <= 12; ++k) {
    const double x = std::sin(k * k), y = std::cos(k * k * k);
    sets[0].push_back({x, y}), sets[1].insert(sets[1].begin(), {-y, x});
    if (k > 2) sets[2].push_back({2 * x, 2 * y});
  }
  pcgm::PairResults known = pcgm::share_many_points(sets, {0, 2});
  for (const auto byte : pcgm::share_many_points(sets, {1, 2})) known.push_back(byte);
  pcgm::Options hurried;
  hurried.time_limit = 0;
  for (const auto &found : {pcgm::match_many_points(sets), pcgm::match_many_points(sets, hurried, known)}) {
    CHECK(found.count == 12 && found.labels[1][0] == 11 && found.confidence[2].size() == 10);
    CHECK(found.map(0, 2)[1] == -1 && found.map(0, 2)[5] == 3);
  }
  CHECK(refuses(PCGM_INVALID, "graphs[0]", [&] { pcgm::match_many_graphs(sets); }));
  CHECK(pcgm::match_many_graphs({}).labels.empty());

  std::vector<std::vector<std::array<double, 3>>> scans(3, pcgm::creature(3000).target.vertices);
  for (auto &point : scans[2]) point[1] += 2;
  pcgm::Options quick;
  quick.samples = 800;
  const auto poses = pcgm::align_many_scans(scans, quick, pcgm::share_many_scans(scans, {0, 2}, quick));
  CHECK(poses.groups[2] == 0 && std::abs(poses.transforms[2](1, 3) + 2) < 0.01);
}

int main() {
  options_are_the_librarys();
  standard_containers_serve_as_matrices();
  a_solver_moves_and_is_reused();
  a_callback_stops_a_job_or_throws();
  another_thread_cancels();
  shapes_are_prepared_written_and_collected();
  weighted_nodes_are_coupled();
  labelled_graphs_are_edited();
  many_inputs_are_labelled_and_aligned();
  a_part_is_noticed();
  data_are_carried_and_written();
  landmarks_are_carried_and_stored();
}
