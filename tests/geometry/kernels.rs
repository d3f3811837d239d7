use std::f64::consts::PI;

use pcgm::internal::{Point, Spectrum};
use pcgm::{Kernel, Mesh, Options, Run, SampledKernel, sample_kernel};

use crate::meshes::{sphere, surface};

fn sampled(mesh: &Mesh, kernel: Kernel) -> SampledKernel {
    let options = Options { samples: Some(30), kernel: Some(kernel), ..Options::default() };
    sample_kernel(mesh, &options).unwrap()
}

#[test]
fn each_kernel_has_its_formula() {
    let at_half = [0.5, 0.25, 1.022_565_18, 0.105_399_22, 0.25, 0.1875];
    for (kernel, value) in Kernel::ALL.iter().zip(at_half) {
        assert!((kernel.at(0.5) - value).abs() < 1e-8, "{kernel}");
    }
    assert_eq!([Kernel::C30.at(1.5), Kernel::C31.at(1.5)], [0.0, 0.0]);
    let mesh = sphere(30);
    let expected = sampled(&mesh, Kernel::Distance).matrix.map(|r| Kernel::C31.at(r)).unwrap();
    assert_eq!(sampled(&mesh, Kernel::C31).matrix, expected);
}

#[test]
fn the_spectrum_of_a_sphere_is_that_of_its_harmonics() {
    let spectrum = Spectrum::new(&surface(&sphere(120), 2500), 49, &Run::serial()).unwrap();
    assert!(spectrum.values[0] < 0.1);
    for (k, value) in spectrum.values.iter().enumerate().skip(1) {
        let degree = k.isqrt() as f64;
        let truth = 4.0 * PI * degree * (degree + 1.0);
        assert!((value / truth - 1.0).abs() < 0.1, "{k}: {value} for {truth}");
    }
}

#[test]
fn the_heat_kernel_of_a_sphere_is_its_legendre_series() {
    let mesh = sphere(120);
    let SampledKernel { matrix, vertices } = sampled(&mesh, Kernel::Heat);
    let at = |i: usize| Point::from(mesh.vertices[vertices[i] as usize]);
    let time = 4.0 * PI / 36.0;
    for (i, k) in (0..30).flat_map(|i| (0..30).map(move |k| (i, k))) {
        let (x, mut legendre, mut sum) = (at(i).dot(&at(k)), (0.0, 1.0), 0.0);
        for l in (0..20).map(f64::from) {
            sum += time * (2.0 * l + 1.0) * (-time * l * (l + 1.0)).exp() * legendre.1;
            legendre =
                (legendre.1, ((2.0 * l + 1.0) * x * legendre.1 - l * legendre.0) / (l + 1.0));
        }
        assert!((matrix[(i, k)] - sum).abs() < 0.02 + 0.08 * sum, "{} for {sum}", matrix[(i, k)]);
    }
}
