// Prints the motion that lays one scan on another: align_scans source.ply target.ply
#include <pcgm/pcgm.hpp>

#include <iostream>

int main(int count, char **arguments) try {
  if (count != 3) throw std::invalid_argument("usage: align_scans SOURCE TARGET");
  const pcgm::Mesh source = pcgm::read_mesh(arguments[1]), target = pcgm::read_mesh(arguments[2]);
  const pcgm::Alignment found = pcgm::align_scans(source, target);

  std::cerr << "overlap " << found.overlap << ", rmse " << found.rmse << '\n';
  if (found.confidence < 0.9) throw std::runtime_error("these scans do not fix the motion");
  for (std::size_t at = 0; at < 16; ++at) {
    std::cout << found.transform.values[at] << (at % 4 == 3 ? '\n' : ' ');
  }
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
