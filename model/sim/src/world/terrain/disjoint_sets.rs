/// Union-find over the numbers below a count.
pub(super) struct DisjointSets {
    /// No member's parent is larger than itself.
    parents: Vec<u32>,
}

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect() }
    }

    fn root(&mut self, mut member: u32) -> u32 {
        while self.parents[member as usize] != member {
            let grandparent = self.parents[self.parents[member as usize] as usize];
            self.parents[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b) as usize] = a.min(b);
    }

    /// The number of each member's set, from 0, and how many sets there are.
    pub fn numbered(self) -> (Vec<u32>, usize) {
        let (mut numbers, mut count) = (self.parents, 0);
        for member in 0..numbers.len() {
            let parent = numbers[member] as usize;
            numbers[member] = if parent == member { count } else { numbers[parent] };
            count += u32::from(parent == member);
        }
        (numbers, count as usize)
    }
}
